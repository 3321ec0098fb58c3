package io.hotverbs.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.List;

/** The two ends of a channel. */
record Ends(VerbsChannel client, VerbsChannel server) {
    static Ends between(List<Device> clients, List<Device> servers, ChannelOptions options) throws IOException {
        try (VerbsServer server = VerbsServer.listen(servers, 0, options)) {
            List<Gid> addresses = servers.stream().map(Device::gid).toList();
            return new Ends(VerbsChannel.connect(clients, addresses, server.port(), options), server.accept());
        }
    }

    static void write(VerbsChannel channel, String text) throws IOException {
        channel.write(UTF_8.encode(text));
    }

    static String read(VerbsChannel channel, int bytes) throws IOException {
        return new String(Channels.newInputStream(channel).readNBytes(bytes), UTF_8);
    }
}
