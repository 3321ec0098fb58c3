package io.hotverbs.examples.first;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.Locale;

/** A service in one process and its client in another, on shared memory. Without arguments it serves, and with some it sends them. */
public final class Shout {
    private static final String SERVER = "10.0.0.1";
    private static final int PORT = 7000;

    private Shout() {}

    public static void main(String[] words) throws IOException {
        try (Hotverbs hotverbs = Hotverbs.start()) {
            if (words.length == 0) {
                serve(hotverbs);
            } else {
                ask(hotverbs, String.join(" ", words));
            }
        }
    }

    private static void serve(Hotverbs hotverbs) throws IOException {
        hotverbs.cards().plug(CardSpec.of("net0", "sim").link("shm").address(SERVER));
        try (VerbsServer server = VerbsServer.listen(hotverbs.device("net0"), PORT)) {
            System.out.println("Listening");
            while (true) {
                VerbsChannel client = server.accept();
                Thread.startVirtualThread(() -> answer(client));
            }
        }
    }

    private static void answer(VerbsChannel client) {
        try (client) {
            String text = Channels.newReader(client, UTF_8).readAllAsString();
            client.write(UTF_8.encode(text.toUpperCase(Locale.ROOT)));
        } catch (IOException gone) {
            System.err.println(client.remoteAddress() + ": " + gone.getMessage());
        }
    }

    private static void ask(Hotverbs hotverbs, String text) throws IOException {
        hotverbs.cards().plug(CardSpec.of("net0", "sim").link("shm"));
        try (VerbsChannel server = VerbsChannel.connect(hotverbs.device("net0"), Gid.parse(SERVER), PORT)) {
            server.write(UTF_8.encode(text));
            server.shutdownOutput();
            System.out.println(Channels.newReader(server, UTF_8).readAllAsString());
        }
    }
}
