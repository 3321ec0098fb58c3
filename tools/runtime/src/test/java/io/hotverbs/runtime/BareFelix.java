package io.hotverbs.runtime;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/** Somebody else's framework: it has the jars that are its arguments, and starts all but Gogo's prompt. */
final class BareFelix {
    private BareFelix() {}

    public static void main(String[] jars) throws Exception {
        var felix = new Felix(Map.of(Constants.FRAMEWORK_STORAGE, System.getProperty(Constants.FRAMEWORK_STORAGE)));
        felix.start();
        List<Bundle> bundles = new ArrayList<>();
        for (String jar : jars) {
            bundles.add(
                    felix.getBundleContext().installBundle(Path.of(jar).toUri().toString()));
        }
        for (Bundle bundle : bundles) {
            if (!bundle.getSymbolicName().endsWith("gogo.jline")) {
                bundle.start();
            }
        }
        System.out.println("started");
        felix.waitForStop(0);
    }
}
