package io.hotverbs.bench.blocking;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/** What the clients ask of the service, and the figure that their rate gives. */
public enum Load {
    /** Microseconds for a request and its reply. */
    ROUND_TRIP(1, Load.REPLY_BYTES),
    /** Thousands of requests a second. */
    CROWD(16, Load.REPLY_BYTES),
    /** Gigabytes a second. */
    BULK(1, 16 << 20);

    private static final int REPLY_BYTES = 200;

    final int clients;
    private final int requestBytes;

    Load(int clients, int requestBytes) {
        this.clients = clients;
        this.requestBytes = requestBytes;
    }

    double figureOf(double requestsPerS) {
        return switch (this) {
            case ROUND_TRIP -> 1e6 / requestsPerS;
            case CROWD -> requestsPerS / 1e3;
            case BULK -> requestsPerS * requestBytes / 1e9;
        };
    }

    /** Answers each request with its last eight bytes, until the client goes. */
    void serve(ByteChannel client) throws IOException {
        ByteBuffer request = ByteBuffer.allocateDirect(requestBytes);
        ByteBuffer reply = ByteBuffer.allocateDirect(REPLY_BYTES);
        while (true) {
            receive(client, request);
            send(client, reply.putLong(0, request.getLong(requestBytes - Long.BYTES)));
        }
    }

    /** Sends one request after another, for ever. */
    void ask(ByteChannel server, Runnable onReply) throws IOException {
        ByteBuffer request = ByteBuffer.allocateDirect(requestBytes);
        ByteBuffer reply = ByteBuffer.allocateDirect(REPLY_BYTES);
        for (long serial = 0; true; serial++) {
            send(server, request.putLong(requestBytes - Long.BYTES, serial));
            receive(server, reply);
            if (reply.getLong(0) != serial) {
                throw new IOException("request " + serial + " has got the reply to " + reply.getLong(0));
            }
            onReply.run();
        }
    }

    private static void send(ByteChannel channel, ByteBuffer message) throws IOException {
        message.clear();
        while (message.hasRemaining()) {
            channel.write(message);
        }
    }

    private static void receive(ByteChannel channel, ByteBuffer message) throws IOException {
        message.clear();
        while (message.hasRemaining()) {
            if (channel.read(message) < 0) {
                throw new EOFException("the peer has closed");
            }
        }
    }
}
