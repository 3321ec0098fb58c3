package io.hotverbs.core;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.history.SwapListener;
import io.hotverbs.core.jars.JarSource;
import io.hotverbs.core.jars.Trust;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.core.wiring.ImportPinning;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hears of cards, providers and settings from the framework, and registers the operator's service. */
@Component(immediate = true, configurationPid = Timeouts.PID)
@org.osgi.annotation.bundle.Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.hotverbs.verbs.admin.DeviceAdmin")
public final class VerbsCore {
    private static final Logger LOG = LoggerFactory.getLogger(VerbsCore.class);

    /** The framework property that names a folder for what must outlast the bundle. */
    private static final String DATA_FOLDER = "hotverbs.data";

    private final BundleContext context;
    private final Mover mover;
    private final Matchmaker matchmaker;
    private @Nullable ServiceRegistration<DeviceAdmin> registration;

    @Activate
    public VerbsCore(BundleContext context, Map<String, Object> settings, @Reference(name = "0trust") Trust trust)
            throws IOException {
        this.context = context;
        String data = context.getProperty(DATA_FOLDER);
        Path folder = data == null ? context.getDataFile("").toPath() : Path.of(data);
        mover = new Mover(new Catalog(context, trust), folder);
        matchmaker = new Matchmaker(context, mover);
        matchmaker.apply(Timeouts.parse(Map.of()));
        configure(settings);
    }

    @Activate
    void activate() {
        registration = context.registerService(DeviceAdmin.class, new Administration(matchmaker, mover), null);
    }

    @Modified
    void configure(Map<String, Object> settings) {
        try {
            matchmaker.apply(Timeouts.parse(settings));
        } catch (VerbsException refusal) {
            LOG.error("The configuration {} was not applied: {}", Timeouts.PID, refusal.reason());
        }
    }

    @Deactivate
    void deactivate() {
        requireNonNull(registration).unregister();
        matchmaker.close();
        mover.close();
    }

    // References are bound in the order of their names, and cards must come last.

    @Reference(name = "1providers", cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addProvider(ServiceReference<Provider> reference) {
        matchmaker.add(reference, () -> mover.catalog.addProvider(reference));
    }

    void removeProvider(ServiceReference<Provider> reference) {
        withdraw(reference);
    }

    @Reference(name = "2extensions", cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addExtension(ServiceReference<ProviderExtension> reference) {
        matchmaker.add(reference, () -> mover.catalog.addExtension(reference));
    }

    void removeExtension(ServiceReference<ProviderExtension> reference) {
        withdraw(reference);
    }

    private void withdraw(ServiceReference<?> reference) {
        Bundle stopping = reference.getBundle();
        matchmaker.remove(reference);
        if (stopping != null) {
            ImportPinning.pin(stopping, context);
        }
    }

    @Reference(name = "3jars", cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addJarSource(JarSource source) {
        matchmaker.jarSources.add(source);
        source.onChange(matchmaker::onJarsChanged);
        matchmaker.onJarsChanged();
    }

    void removeJarSource(JarSource source) {
        source.onChange(() -> {});
        matchmaker.jarSources.remove(source);
        matchmaker.onJarsChanged();
    }

    @Reference(name = "4listeners", cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addListener(SwapListener listener) {
        mover.history.listeners.add(listener);
    }

    void removeListener(SwapListener listener) {
        mover.history.listeners.remove(listener);
    }

    @Reference(name = "5cards", cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addCard(Card card) {
        matchmaker.addCard(card);
    }

    void removeCard(Card card) {
        matchmaker.removeCard(card);
    }
}
