package io.hotverbs.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpHandlers;
import com.sun.net.httpserver.HttpServer;
import io.hotverbs.core.monitor.Monitor;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.SettingsReader;
import io.hotverbs.verbs.internal.Threads;
import io.prometheus.metrics.config.PrometheusProperties;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/**
 * Answers {@code /metrics} and {@code /health}. It does without Prometheus' {@code HTTPServer}, which sets system properties and obeys those
 * that the application has for its own metrics.
 */
final class MetricsServer implements AutoCloseable {
    private static final int MOST_REQUESTS = 16;

    /** Oldest first. */
    private final Queue<Thread> serving = new ConcurrentLinkedQueue<>();

    private final HttpServer http;
    private final Monitor monitor;

    MetricsServer(InetSocketAddress address, Monitor monitor, DeviceAdmin admin) throws IOException {
        this.monitor = monitor;
        var registry = new PrometheusRegistry();
        MultiCollector collector = () -> new Scrape(monitor, admin).snapshots();
        registry.register(collector);
        http = HttpServer.create();
        // The server's thread is a daemon only if the one that starts it is.
        Thread starter = Threads.named("hotverbs-metrics").newThread(http::start);
        http.setExecutor(this::serve);
        answer("/metrics", new MetricsHandler(PrometheusProperties.builder().build(), registry));
        answer("/health", this::answerHealth);
        try {
            http.bind(address, 0);
        } catch (IOException refusal) {
            http.stop(0);
            throw new IOException(
                    "cannot serve the metrics at " + textOf(address) + ": " + refusal.getMessage(), refusal);
        }
        starter.start();
        Threads.join(starter);
    }

    /** The server would also take any path that only begins so. */
    private void answer(String path, HttpHandler handler) {
        http.createContext(
                path,
                HttpHandlers.handleOrElse(
                        request -> request.getRequestURI().getPath().equals(path),
                        handler,
                        HttpHandlers.of(HttpURLConnection.HTTP_NOT_FOUND, Headers.of(), "")));
    }

    /** Each request has a thread, so one that stalls holds up no other. An interrupt of that closes its connection. */
    private void serve(Runnable request) {
        Thread thread = Thread.ofVirtual().name("hotverbs-metrics").unstarted(() -> {
            try {
                request.run();
            } finally {
                serving.remove(Thread.currentThread());
            }
        });
        serving.add(thread);
        thread.start();
        if (serving.size() > MOST_REQUESTS) {
            Optional.ofNullable(serving.poll()).ifPresent(Thread::interrupt);
        }
    }

    static String textOf(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    InetSocketAddress address() {
        return http.getAddress();
    }

    private void answerHealth(HttpExchange exchange) throws IOException {
        String troubles = monitor.devices().stream()
                .filter(device -> device.state() == DeviceState.PARKED || device.state() == DeviceState.LOST)
                .map(device -> PlainText.of(
                                device.name() + " is " + SettingsReader.nameOf(device.state()) + ": " + device.reason())
                        + "\n")
                .collect(Collectors.joining());
        byte[] text = (troubles.isEmpty() ? "ok\n" : troubles).getBytes(UTF_8);
        boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(
                    troubles.isEmpty() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
                    hasBody ? text.length : -1);
            if (hasBody) {
                exchange.getResponseBody().write(text);
            }
        }
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
