package io.hotverbs.runtime;

import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Provider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;

/** The provider sim:9.0.0. It is sim, until a file named {@code fail} is in its runtime's data folder, and then throws under traffic. */
public final class LateFailure implements BundleActivator {
    @Override
    public void start(BundleContext context) throws InvalidSyntaxException {
        Provider sound =
                context.getService(context.getServiceReferences(Provider.class, "(component.name=*SimProvider)")
                        .iterator()
                        .next());
        Path trigger = Path.of(context.getProperty("hotverbs.data"), "fail");
        Provider faulty = (card, host) -> failingOn(trigger, sound.attach(card, host));
        context.registerService(Provider.class, faulty, null);
    }

    private static Driver failingOn(Path trigger, Driver sound) {
        return (Driver) Proxy.newProxyInstance(
                Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, (_, method, arguments) -> {
                    if (method.getName().equals("progress") && trigger.toFile().exists()) {
                        throw new UnsupportedOperationException("a late bug");
                    }
                    try {
                        return method.invoke(sound, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }

    @Override
    public void stop(BundleContext context) {}
}
