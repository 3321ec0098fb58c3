package io.hotverbs.core;

import io.hotverbs.core.history.EventPublisher;
import io.hotverbs.core.jars.JarSource;
import io.hotverbs.core.jars.Trust;
import io.hotverbs.core.jmx.DeviceBeans;
import io.hotverbs.core.monitor.Monitor;
import io.hotverbs.core.monitor.Staging;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.core.wiring.ImportPinning;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

/** Hears of cards, providers and settings from the framework, and registers the operator's services. */
@Component(immediate = true, configurationPid = Timeouts.PID)
public final class VerbsCore {
    private static final Logger LOG = LoggerFactory.getLogger(VerbsCore.class);

    /** The framework property that names a folder for what must outlast the bundle. */
    private static final String DATA_FOLDER = "hotverbs.data";

    private final BundleContext context;
    private final Mover mover;
    private final Matchmaker matchmaker;
    private final Administration admin;
    private final EventPublisher events;
    private final DeviceBeans beans;
    private List<ServiceRegistration<?>> registrations = List.of();

    @Activate
    public VerbsCore(BundleContext context, Map<String, Object> settings, @Reference(name = "0trust") Trust trust)
            throws IOException {
        this.context = context;
        String data = context.getProperty(DATA_FOLDER);
        Path folder = data == null ? context.getDataFile("").toPath() : Files.createDirectories(Path.of(data));
        mover = new Mover(new Catalog(context, trust), folder);
        matchmaker = new Matchmaker(context, mover);
        matchmaker.apply(Timeouts.parse(Map.of()));
        configure(settings);
        admin = new Administration(matchmaker, mover);
        events = new EventPublisher(context);
        beans = new DeviceBeans(context, admin, matchmaker.monitoring);
        matchmaker.monitoring.onChange = beans::update;
        mover.history.listeners.addAll(List.of(events, beans));
    }

    @Activate
    void activate() {
        registrations = List.of(
                context.registerService(Monitor.class, matchmaker.monitoring, null),
                context.registerService(Staging.class, admin, null),
                context.registerService(DeviceAdmin.class, admin, null));
    }

    @Modified
    void configure(Map<String, Object> settings) {
        try {
            matchmaker.apply(Timeouts.parse(settings));
        } catch (VerbsException refusal) {
            LOG.error("The configuration {} was not applied: {}", Timeouts.PID, PlainText.of(refusal.reason()));
        }
    }

    @Deactivate
    void deactivate() {
        registrations.forEach(ServiceRegistration::unregister);
        beans.close();
        matchmaker.close();
        mover.close();
        events.close();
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

    @Reference(name = "4cards", cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addCard(Card card) {
        matchmaker.addCard(card);
    }

    void removeCard(Card card) {
        matchmaker.removeCard(card);
    }
}
