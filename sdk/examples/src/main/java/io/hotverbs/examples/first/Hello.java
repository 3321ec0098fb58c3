package io.hotverbs.examples.first;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.embedded.Hotverbs;
import java.io.IOException;
import java.nio.channels.Channels;

/** Sends a line through a byte channel, and swaps the sender's provider half way. */
public final class Hello {
    private Hello() {}

    public static void main(String[] arguments) throws IOException {
        try (Hotverbs hotverbs = Hotverbs.start();
                VerbsServer server = VerbsServer.listen(hotverbs.device("hns1"), 7000);
                VerbsChannel client = VerbsChannel.connect(
                        hotverbs.device("hns0"), hotverbs.device("hns1").gid(), 7000);
                VerbsChannel accepted = server.accept()) {
            client.write(UTF_8.encode("Hello, "));
            hotverbs.admin().swap("hns0", "hip08:1");
            client.write(UTF_8.encode("RDMA"));
            client.shutdownOutput();
            System.out.println(Channels.newReader(accepted, UTF_8).readAllAsString());
        }
    }
}
