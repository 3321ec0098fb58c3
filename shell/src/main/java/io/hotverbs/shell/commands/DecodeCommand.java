package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.wire.pcap.Dissection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:decode",
        description = "Lists the RoCEv2 packets in a pcap or pcapng file, and checks their ICRCs.",
        footer = "  verbs:decode sim0.pcap")
final class DecodeCommand extends VerbsCommand {

    @Parameters(paramLabel = "FILE", description = "As tcpdump, Wireshark or verbs:capture saved it.")
    Path file = Path.of("");

    @Override
    Dissection run(Services services) {
        Path source = locate(file);
        if (!Files.isRegularFile(source)) {
            throw CommandException.failure(
                    Files.exists(source) ? source + " is not a file" : "there is no file " + source);
        }
        try (InputStream in = Files.newInputStream(source)) {
            return Dissection.of(in);
        } catch (IOException failure) {
            throw CommandException.failure(
                    "cannot read " + source + ": "
                            + (failure instanceof AccessDeniedException ? "this user may not" : failure.getMessage()),
                    failure);
        }
    }
}
