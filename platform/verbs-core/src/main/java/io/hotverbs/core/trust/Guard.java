package io.hotverbs.core.trust;

import io.hotverbs.core.jars.JarCheck;
import io.hotverbs.core.jars.JarSource;
import io.hotverbs.core.jars.ProviderJar;
import io.hotverbs.core.jars.Trust;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the framework to the trust settings. It is also a source without jars, so that its refusals are listed among
 * the problems, and a rescan reads the certificates again.
 */
@Component(immediate = true, configurationPid = TrustSettings.PID)
public final class Guard implements Trust, JarSource {
    private static final Logger LOG = LoggerFactory.getLogger(Guard.class);

    /** The launcher holds other bundles back until a hook with this property is there. */
    private static final Map<String, Boolean> HOOK_PROPERTIES = Map.of("hotverbs.guard", true);

    private final BundleContext context;
    private final Enforcer enforcer;
    private final SynchronousBundleListener installs = this::onBundleEvent;
    private final ServiceRegistration<ResolverHookFactory> hook;

    private volatile Map<String, Object> settings;
    private volatile Admission admission;

    @Activate
    public Guard(BundleContext context, Map<String, Object> settings) throws IOException {
        this.context = context;
        this.settings = settings;
        enforcer = new Enforcer(context);
        admission = new Admission(context, readPolicy());
        logFault();
        context.addBundleListener(installs);
        hook = context.registerService(
                ResolverHookFactory.class,
                triggers -> new RefusingHook(admission, triggers, enforcer::onRefused),
                FrameworkUtil.asDictionary(HOOK_PROPERTIES));
        enforcer.enforce(admission);
    }

    private Policy readPolicy() {
        return Policy.read(
                settings,
                context.getProperty(TrustSettings.PROPERTY),
                context.getDataFile("").toPath());
    }

    private void logFault() {
        Optional.ofNullable(admission.policy.fault()).ifPresent(fault -> LOG.error("{}", PlainText.of(fault)));
    }

    private void onBundleEvent(BundleEvent event) {
        if (event.getType() == BundleEvent.INSTALLED) {
            admission.onInstalled(event.getBundle(), event.getOrigin());
        }
    }

    @Modified
    void configure(Map<String, Object> newSettings) {
        settings = newSettings;
        refresh();
    }

    @Deactivate
    void deactivate() {
        hook.unregister();
        context.removeBundleListener(installs);
    }

    @Override
    public void refresh() {
        if (adoptNewPolicy()) {
            logFault();
            enforcer.enforce(admission);
        }
    }

    private synchronized boolean adoptNewPolicy() {
        Policy policy = readPolicy();
        boolean isNew = !policy.equals(admission.policy);
        if (isNew) {
            admission = new Admission(admission, policy);
        }
        return isNew;
    }

    @Override
    public JarCheck check() {
        return admission.policy;
    }

    @Override
    public Optional<String> objectionTo(BundleRevision bundle) {
        return admission.objectionTo(bundle);
    }

    @Override
    public List<String> problems() {
        Admission now = admission;
        return Stream.concat(Stream.ofNullable(now.policy.fault()), enforcer.refusals(now).stream())
                .toList();
    }

    @Override
    public List<ProviderJar> jars() {
        return List.of();
    }

    @Override
    public void onChange(Runnable listener) {}
}
