package io.hotverbs.embedded;

import io.hotverbs.verbs.internal.Reasons;
import java.util.List;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ConfigurationListener;
import org.slf4j.LoggerFactory;

/** Starts a bundle only when it is wanted. Each takes time, and some need modules that a small Java image lacks. */
final class OnDemand {
    private static final String ATTACH = "hotverbs.attach";

    /** A bundle is wanted if its PID is configured, or one of its framework properties is set. */
    private record Feature(String bundle, String pid, List<String> properties) {}

    private static final List<Feature> FEATURES = List.of(
            new Feature("depot", "io.hotverbs.depot", List.of("hotverbs.providers", "hotverbs.repository")),
            new Feature("metrics", "io.hotverbs.metrics", List.of("hotverbs.metrics")));

    /** Gogo's runtime and its prompt are never started, since they would take the program's standard streams. */
    private static final List<String> COMMANDS =
            List.of("org.apache.felix.gogo.command", "traffic", "conformance", "shell");

    private final BundleContext context;

    OnDemand(BundleContext context) {
        this.context = context;
    }

    boolean wantsAttach() {
        return Boolean.parseBoolean(context.getProperty(ATTACH));
    }

    /** Called before the cards are plugged in, so that each finds the providers of the folder. */
    void startFeatures() throws BundleException {
        for (Feature feature : FEATURES) {
            if (feature.properties().stream()
                    .map(context::getProperty)
                    .anyMatch(value -> value != null && !value.isBlank())) {
                Bundles.start(context, List.of(feature.bundle()));
            }
        }
        ConfigurationListener listener = event -> FEATURES.stream()
                .filter(feature -> feature.pid().equals(event.getPid()))
                .forEach(feature -> startOrLog(List.of(feature.bundle())));
        context.registerService(ConfigurationListener.class, listener, null);
    }

    /** The commands are started for the first client. */
    void offerAttach() {
        if (wantsAttach()) {
            context.registerService(
                    Runnable.class,
                    () -> startOrLog(COMMANDS),
                    FrameworkUtil.asDictionary(Map.of("hotverbs.prepares", "shell")));
            startOrLog(List.of("console"));
        }
    }

    private synchronized void startOrLog(List<String> bundles) {
        try {
            Bundles.start(context, bundles);
        } catch (BundleException failure) {
            LoggerFactory.getLogger(OnDemand.class)
                    .error("Cannot start {}: {}", bundles.getLast(), Reasons.of(failure));
        }
    }
}
