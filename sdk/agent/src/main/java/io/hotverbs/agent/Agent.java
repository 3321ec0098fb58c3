package io.hotverbs.agent;

import java.lang.instrument.Instrumentation;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import org.jspecify.annotations.Nullable;

/** The entry of {@code -javaagent}. It is compiled for Java 8, and all that it calls for Java 25. */
public final class Agent {
    private static final int LEAST_JAVA = 25;

    private static boolean hasRun;

    private Agent() {}

    public static synchronized void premain(@Nullable String options, Instrumentation instrumentation)
            throws ReflectiveOperationException, MalformedURLException {
        if (hasRun) {
            return;
        }
        hasRun = true;
        String java = System.getProperty("java.specification.version");
        if (Double.parseDouble(java) < LEAST_JAVA) {
            System.err.println("hotverbs: this JVM is Java " + java + ", and verbs need " + LEAST_JAVA
                    + ", so its sockets stay on TCP");
            return;
        }
        URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
        URL[] hidden = {URI.create("jar:" + jar + "!/META-INF/hotverbs/").toURL()};
        ClassLoader platform = (ClassLoader)
                ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null);
        new URLClassLoader(hidden, platform)
                .loadClass("io.hotverbs.agent.host.Host")
                .getMethod("install", String.class, Instrumentation.class)
                .invoke(null, options == null ? "" : options, instrumentation);
    }
}
