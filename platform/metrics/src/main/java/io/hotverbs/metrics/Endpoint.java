package io.hotverbs.metrics;

import io.hotverbs.core.monitor.Monitor;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.SettingsReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the metrics at the address that the settings name, if any. As a service, it tells the launcher where that is or why it failed. */
@Component(immediate = true, configurationPid = Endpoint.PID)
public final class Endpoint implements Callable<Optional<InetSocketAddress>> {
    static final String PID = "io.hotverbs.metrics";

    private static final Logger LOG = LoggerFactory.getLogger(Endpoint.class);
    private static final String PROPERTY = "hotverbs.metrics";
    private static final Pattern ADDRESS = Pattern.compile("(\\[[^]]+]|[^:/\\s]*):([0-9]{1,5})");

    @ObjectClassDefinition(pid = PID, name = "Hotverbs metrics")
    @interface Metatype {
        @AttributeDefinition(
                required = false,
                description =
                        "ADDRESS:PORT, at which to serve /metrics and /health. The default is the framework property hotverbs.metrics.")
        String address();
    }

    private final BundleContext context;
    private final Monitor monitor;
    private final DeviceAdmin admin;
    private Optional<InetSocketAddress> asked = Optional.empty();
    private @Nullable MetricsServer server;
    private @Nullable Exception failure;

    @Activate
    public Endpoint(
            BundleContext context,
            Map<String, Object> settings,
            @Reference Monitor monitor,
            @Reference DeviceAdmin admin) {
        this.context = context;
        this.monitor = monitor;
        this.admin = admin;
        configure(settings);
    }

    @Modified
    synchronized void configure(Map<String, Object> settings) {
        try {
            moveTo(addressIn(settings));
            failure = null;
        } catch (IOException | VerbsException refusal) {
            failure = refusal;
            LOG.error("{}", PlainText.of(String.valueOf(refusal.getMessage())));
        }
    }

    private Optional<InetSocketAddress> addressIn(Map<String, Object> settings) {
        var reader = new SettingsReader(settings);
        Optional<String> text = reader.optional("address", "ADDRESS:PORT", given -> given);
        reader.refuseTheRest();
        return text.or(() -> Optional.ofNullable(context.getProperty(PROPERTY)))
                .map(String::strip)
                .filter(given -> !given.isEmpty())
                .map(Endpoint::parse);
    }

    static InetSocketAddress parse(String text) {
        Matcher parts = ADDRESS.matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : -1;
        if (port < 0 || port > 0xffff) {
            throw new VerbsException(
                    Errno.EINVAL, "the metrics need ADDRESS:PORT, such as 127.0.0.1:9464, not '" + text + "'");
        }
        return parts.group(1).isEmpty() ? new InetSocketAddress(port) : new InetSocketAddress(parts.group(1), port);
    }

    /** The new address may overlap the old, so that is given up first, and taken again if the new cannot be had. */
    private void moveTo(Optional<InetSocketAddress> address) throws IOException {
        Optional<InetSocketAddress> before = asked;
        if (!address.equals(before)) {
            try {
                serveAt(address);
            } catch (IOException refusal) {
                serveAt(before);
                throw refusal;
            }
        }
    }

    private void serveAt(Optional<InetSocketAddress> address) throws IOException {
        stop();
        if (address.isPresent()) {
            server = new MetricsServer(address.get(), monitor, admin);
            LOG.info("Metrics are at http://{}/metrics", MetricsServer.textOf(server.address()));
        }
        asked = address;
    }

    @Deactivate
    synchronized void stop() {
        if (server != null) {
            server.close();
        }
        server = null;
        asked = Optional.empty();
    }

    @Override
    public synchronized Optional<InetSocketAddress> call() throws Exception {
        if (failure != null) {
            throw failure;
        }
        return Optional.ofNullable(server).map(MetricsServer::address);
    }
}
