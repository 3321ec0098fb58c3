package io.hotverbs.traffic.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.hotverbs.traffic.WorkloadException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Records sent between the two sides of a workload, one a line: the record's name, a space, and JSON. */
public final class ControlChannel {
    private static final Gson JSON = new GsonBuilder()
            .registerTypeAdapter(
                    Duration.class, (JsonSerializer<Duration>) (time, _, _) -> new JsonPrimitive(time.toNanos()))
            .registerTypeAdapter(
                    Duration.class, (JsonDeserializer<Duration>) (json, _, _) -> Duration.ofNanos(json.getAsLong()))
            .create();
    private static final Duration DEADLINE = Duration.ofSeconds(60);
    private static final String END = "";

    private record Failure(String reason) {}

    private final PrintStream out;
    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    private final CompletableFuture<Optional<String>> lastWords = new CompletableFuture<>();

    public ControlChannel(InputStream in, PrintStream out) {
        this.out = out;
        // A read from a pipe cannot be interrupted or timed out, but a take from a queue can.
        Thread.ofPlatform().name("hotverbs-control").daemon().start(() -> listen(in));
    }

    private void listen(InputStream in) {
        try {
            var reader = new BufferedReader(new InputStreamReader(in, UTF_8));
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                decode(line, Failure.class).ifPresent(failure -> lastWords.complete(Optional.of(failure.reason())));
                // The JVM's own logging options write to standard output too.
                if (line.matches("(?s)io\\.hotverbs\\S+ \\{.*")) {
                    lines.add(line);
                }
            }
        } catch (IOException _) {
            // A broken pipe is an end like any other.
        } finally {
            lastWords.complete(Optional.empty());
            lines.add(END);
        }
    }

    public void say(Record message) {
        out.writeBytes((message.getClass().getName() + " " + JSON.toJson(message) + "\n").getBytes(UTF_8));
        out.flush();
    }

    public void sayFailure(String reason) {
        say(new Failure(reason));
    }

    /** Waits for the next record, which must be of this type. */
    public <T extends Record> T expect(Class<T> type) {
        return type.cast(expectOneOf(List.of(type), DEADLINE));
    }

    /** Waits for the next record, which must be of one of these types. */
    public Record expectOneOf(List<Class<? extends Record>> types, Duration deadline) {
        String line = Waits.<@Nullable String>on(() -> lines.poll(deadline.toSeconds(), TimeUnit.SECONDS));
        if (line == null) {
            throw new WorkloadException("the other side has not answered for " + deadline.toSeconds() + " s");
        }
        for (Class<? extends Record> type : types) {
            Optional<? extends Record> message = decode(line, type);
            if (message.isPresent()) {
                return message.get();
            }
        }
        throw new WorkloadException(line.equals(END) ? "the other side has left" : "the other side said " + line);
    }

    private static <T> Optional<T> decode(String line, Class<T> type) {
        String prefix = type.getName() + " ";
        return line.startsWith(prefix)
                ? Optional.of(JSON.fromJson(line.substring(prefix.length()), type))
                : Optional.empty();
    }

    /** Returns the failure that the other side has reported, or reports within {@code patience}. */
    Optional<String> failure(Duration patience) {
        return lastWords
                .copy()
                .completeOnTimeout(Optional.empty(), patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
