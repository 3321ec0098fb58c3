package io.hotverbs.agent.host;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the launcher gets from JVM flags, or does not need. An agent can add no flags, since an older JVM would refuse them. */
final class JdkInternals {
    /** A program that is itself a module starts with only those that it needs. */
    private static final List<String> MODULES = List.of("java.management", "jdk.jfr", "jdk.net", "jdk.unsupported");

    /** The program's shutdown hooks run in slot 1 of 10. */
    private static final int LAST_SHUTDOWN_SLOT = 9;

    private final Instrumentation instrumentation;
    private final StringJoiner latePackages = new StringJoiner(",");

    JdkInternals(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    SelectorProvider selectorProvider() {
        return (SelectorProvider) call("sun.nio.ch.DefaultSelectorProvider", "get", null);
    }

    /** Must come before the program uses a socket, since the JDK looks for {@code jdk.net} only once. */
    void loadModules() {
        for (String name : MODULES) {
            if (ModuleLayer.boot().findModule(name).isEmpty()) {
                var module = (Module) call("jdk.internal.module.Modules", "loadModule", null, name);
                callJavaLang("addEnableNativeAccess", module);
                module.getPackages().stream().filter(module::isExported).forEach(latePackages::add);
            }
        }
    }

    /** Returns the packages of those modules, which Felix does not find by itself. */
    String latePackages() {
        return latePackages.toString();
    }

    /** Does what {@code --enable-native-access=ALL-UNNAMED} does. */
    void allowNativeAccess() {
        callJavaLang("addEnableNativeAccessToAllUnnamed");
    }

    /** An ordinary hook would run beside the program's own, which may still use their sockets. */
    void runLastAtExit(Runnable hook) {
        callJavaLang("registerShutdownHook", LAST_SHUTDOWN_SLOT, true, hook);
    }

    /** Felix uses {@code sun.misc.Unsafe} as it starts. The JVM warns of that once, which it should keep for the program. */
    <T> T withoutUnsafeWarning(Supplier<T> action) {
        try {
            Field hasWarned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
            hasWarned.setAccessible(true);
            boolean before = hasWarned.getBoolean(null);
            hasWarned.setBoolean(null, true);
            try {
                return action.get();
            } finally {
                hasWarned.setBoolean(null, before);
            }
        } catch (ClassNotFoundException | NoSuchFieldException | IllegalAccessException laterJdk) {
            return action.get();
        }
    }

    private void callJavaLang(String name, Object... arguments) {
        Object access = call("jdk.internal.access.SharedSecrets", "getJavaLangAccess", null);
        call("jdk.internal.access.JavaLangAccess", name, access, arguments);
    }

    /** Opens the class's package to the agent alone. */
    private Object call(String className, String name, @Nullable Object target, Object... arguments) {
        try {
            Class<?> type = Class.forName(className);
            var toAgent = Map.of(type.getPackageName(), Set.of(JdkInternals.class.getModule()));
            instrumentation.redefineModule(type.getModule(), Set.of(), toAgent, Map.of(), Set.of(), Map.of());
            Method method = Stream.of(type.getMethods())
                    .filter(each -> each.getName().equals(name) && each.getParameterCount() == arguments.length)
                    .findFirst()
                    .orElseThrow(() -> new NoSuchMethodException(name));
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError(
                    className + "." + name + " has failed: "
                            + (failure.getCause() == null ? failure : failure.getCause()),
                    failure);
        }
    }
}
