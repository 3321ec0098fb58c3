package io.hotverbs.embedded;

import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;

/** A version of sim that can be made to throw in the middle of a packet, so that the packet's queue pair cannot be trusted. */
public final class TrippingProvider {
    public static final String ID = "sim:9.0.0";

    private final AtomicInteger accessesLeft = new AtomicInteger();

    public TrippingProvider(BundleContext framework) throws Exception {
        ServiceReference<Provider> sim = framework
                .getServiceReferences(Provider.class, "(component.name=*SimProvider)")
                .iterator()
                .next();
        var manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
        manifest.getMainAttributes().putValue(Constants.BUNDLE_SYMBOLICNAME, "tripping");
        manifest.getMainAttributes().putValue(Constants.BUNDLE_VERSION, "9.0.0");
        manifest.getMainAttributes()
                .putValue(
                        Constants.PROVIDE_CAPABILITY,
                        sim.getBundle().getHeaders().get(Constants.PROVIDE_CAPABILITY));
        var jar = new ByteArrayOutputStream();
        new JarOutputStream(jar, manifest).close();
        Bundle bundle = framework.installBundle("tripping", new ByteArrayInputStream(jar.toByteArray()));
        bundle.start();
        Provider sound = framework.getService(sim);
        bundle.getBundleContext()
                .registerService(Provider.class, (Provider) (card, host) -> sound.attach(card, tripping(host)), null);
    }

    /** It throws at that access to registered memory, counted from now. */
    public void tripAt(int access) {
        accessesLeft.set(access);
    }

    private Host tripping(Host host) {
        return (Host) Proxy.newProxyInstance(
                Host.class.getClassLoader(), new Class<?>[] {Host.class}, (_, method, arguments) -> {
                    if (method.getName().equals("translate") && accessesLeft.decrementAndGet() == 0) {
                        throw new UnsupportedOperationException("tripped");
                    }
                    return method.invoke(host, arguments);
                });
    }
}
