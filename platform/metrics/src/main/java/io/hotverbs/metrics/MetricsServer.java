package io.hotverbs.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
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
import java.util.stream.Collectors;

/**
 * Answers {@code /metrics} and {@code /health}. It does without Prometheus' {@code HTTPServer}, which sets system properties and obeys those
 * that the application has for its own metrics.
 */
final class MetricsServer implements AutoCloseable {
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
        // With a thread for each, a client that stalls holds up no other.
        http.setExecutor(Thread.ofVirtual().name("hotverbs-metrics")::start);
        http.createContext(
                "/metrics", new MetricsHandler(PrometheusProperties.builder().build(), registry));
        http.createContext("/health", this::answerHealth);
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
