package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FileTransferIT extends SandboxedTest {
    private static final String RECEIVER = "127.9.0.1";

    private Console runtimeAt(String address) throws IOException {
        var console = new Console(hotverbs.start());
        console.run("verbs:add net0 --link udp --address " + address);
        return console;
    }

    @Test
    void aFileArrivesWholeAndARefusalReachesItsSender() throws Exception {
        byte[] content = new byte[3_000_001];
        new Random(1).nextBytes(content);
        Files.write(folder.resolve("the file"), content);
        Path gone = Files.createDirectory(folder.resolve("copies")).resolve("gone");
        Console receiver = runtimeAt(RECEIVER);
        Console sender = runtimeAt("127.9.0.2");

        Path secret = Files.createFile(
                folder.resolve("copies/copy"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        receiver.beginAndAwaitNotice("verbs:receive copies/copy");
        JsonObject sent = sender.run("verbs:send 'the file' " + RECEIVER);

        assertThat(secret).hasBinaryContent(content);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
                .isEqualTo("rw-------");
        assertThat(receiver.result().get("sha256").getAsString())
                .isEqualTo(sent.get("sha256").getAsString())
                .isEqualTo(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(content)));

        receiver.beginAndAwaitNotice("verbs:receive copies/gone");
        Files.createDirectories(gone.resolve("in the way"));
        sender.begin("verbs:send 'the file' " + RECEIVER);

        Sandbox.Outcome refused = sender.run.finish();
        assertThat(refused.err()).contains("the receiver has not kept it").doesNotContain("copies");
        assertThat(List.of(refused.status(), receiver.run.finish().status())).containsOnly(1);
        assertThat(folder.resolve("copies").toFile().list()).containsExactlyInAnyOrder("copy", "gone");
    }

    @Test
    @Tag("thorough")
    void aBrokenTransferLeavesTheOldFile() throws Exception {
        try (var endless = new RandomAccessFile(folder.resolve("huge").toFile(), "rw")) {
            endless.setLength(1L << 36);
        }
        Path copies = Files.createDirectory(folder.resolve("copies"));
        Path old = Files.writeString(copies.resolve("copy"), "old");
        Console receiver = runtimeAt("127.9.0.3");
        Console sender = runtimeAt("127.9.0.4");

        receiver.beginAndAwaitNotice("verbs:receive copies/copy");
        sender.begin("verbs:send huge 127.9.0.3");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> Stream.of(copies.toFile().listFiles()).anyMatch(file -> file.length() > 1000));
        sender.run.process().destroyForcibly().waitFor();

        Sandbox.Outcome outcome = receiver.run.finish();
        assertThat(outcome.err()).contains("hotverbs: cannot receive");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(copies.toFile().list()).containsExactly("copy");
        assertThat(old).hasContent("old");
    }
}
