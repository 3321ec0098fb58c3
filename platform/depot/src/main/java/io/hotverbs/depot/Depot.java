package io.hotverbs.depot;

import io.hotverbs.core.jars.JarCheck;
import io.hotverbs.core.jars.JarSource;
import io.hotverbs.core.jars.ProviderJar;
import io.hotverbs.core.jars.Trust;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.resource.Capability;
import org.osgi.resource.Requirement;
import org.osgi.resource.Resource;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.resolver.Resolver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the providers folder and the repository. */
@Component(immediate = true, configurationPid = DepotSettings.PID)
public final class Depot implements JarSource {
    private static final Logger LOG = LoggerFactory.getLogger(Depot.class);
    private static final Duration FOLDER_INTERVAL = Duration.ofSeconds(1);

    private final BundleContext context;
    private final Resolver resolver;
    private final Trust trust;
    private final ScheduledExecutorService watcher =
            Executors.newScheduledThreadPool(2, Threads.named("hotverbs-depot"));

    /** What each source had at its last look, the folder first. */
    private final Map<Source, Stock> stocks = new LinkedHashMap<>();

    private final List<Future<?>> watches = new ArrayList<>();

    private volatile Stock stock = Stock.EMPTY;
    private volatile Runnable listener = () -> {};

    @Activate
    public Depot(
            BundleContext context, Map<String, Object> settings, @Reference Resolver resolver, @Reference Trust trust) {
        this.trust = trust;
        this.context = context;
        this.resolver = resolver;
        if (!configure(settings)) {
            configure(Map.of());
        }
    }

    @Modified
    void onModified(Map<String, Object> settings) {
        configure(settings);
    }

    private boolean configure(Map<String, Object> properties) {
        DepotSettings settings;
        try {
            settings = DepotSettings.parse(properties, context::getProperty);
        } catch (VerbsException refusal) {
            LOG.error("The configuration {} was not applied: {}", DepotSettings.PID, PlainText.of(refusal.reason()));
            return false;
        }
        forgetSources();
        settings.folder().ifPresent(folder -> watch(new Folder(folder), FOLDER_INTERVAL));
        settings.index().ifPresent(index -> watch(new Index(index), settings.indexInterval()));
        takeStock();
        return true;
    }

    private synchronized void forgetSources() {
        watches.forEach(watch -> watch.cancel(false));
        watches.clear();
        stocks.clear();
    }

    private void watch(Source source, Duration interval) {
        synchronized (this) {
            stocks.put(source, Stock.EMPTY);
            watches.add(watcher.scheduleWithFixedDelay(
                    () -> look(source), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS));
        }
        look(source);
    }

    @Deactivate
    void deactivate() {
        watcher.shutdownNow();
    }

    /** A slow source holds up only the other looks at itself. */
    private void look(Source source) {
        synchronized (source) {
            take(source, source.read(trust.check()));
        }
    }

    private synchronized void take(Source source, Stock found) {
        stocks.replace(source, found);
        takeStock();
    }

    private synchronized void takeStock() {
        Stock before = stock;
        stock = Stock.sum(stocks.values());
        stock.problems().stream()
                .filter(problem -> !before.problems().contains(problem))
                .forEach(problem -> LOG.warn("Not usable: {}", PlainText.of(problem)));
        if (!stock.jars().equals(before.jars())) {
            listener.run();
        }
    }

    @Override
    public void refresh() {
        trust.refresh();
        sources().forEach(this::look);
    }

    private synchronized List<Source> sources() {
        return List.copyOf(stocks.keySet());
    }

    @Override
    public List<ProviderJar> jars() {
        return stock.jars().stream()
                .filter(Listing::drivesCards)
                .<ProviderJar>map(listing -> new Entry(this, listing))
                .toList();
    }

    @Override
    public List<String> problems() {
        return stock.problems();
    }

    @Override
    public void onChange(Runnable newListener) {
        listener = newListener;
    }

    private record Entry(Depot depot, Listing listing) implements ProviderJar {
        @Override
        public String origin() {
            return listing.origin();
        }

        @Override
        public Resource resource() {
            return listing.resource();
        }

        @Override
        public List<Capability> findProviders(Requirement requirement) {
            List<Capability> installed = Needs.installedProviders(depot.context, depot.trust, requirement);
            return installed.isEmpty() ? needs().usableProviders(requirement, depot.resolver) : installed;
        }

        private Needs needs() {
            return new Needs(depot.context, depot.trust, listing, depot.stock.jars());
        }

        @Override
        public Bundle install(Consumer<Bundle> installed) {
            JarCheck check = depot.trust.check();
            for (Listing needed : needs().resolveWith(depot.resolver)) {
                installed.accept(needed.install(depot.context, check));
            }
            Bundle own = listing.install(depot.context, check);
            installed.accept(own);
            return own;
        }
    }
}
