package io.hotverbs.console;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.FrameworkWiring;

/** Has Felix's commands for bundles fail with a status, where they would return the failure as their result, and mends three that do not work. */
final class FelixCommands {
    /** The property of a {@link Map} service with the URL of the jar for each location that the launcher or {@code embedded} has given. */
    private static final String OWN_JARS = "(hotverbs.lists=jars)";

    /** A jar that was swapped to has a location of this form around its URL. */
    private static final Pattern LOADED = Pattern.compile("hotverbs-loaded:(file:.*)#[^#]*");

    private FelixCommands() {}

    static void addTo(CommandSession session) {
        for (String name : List.of("start", "stop", "uninstall")) {
            replace(session, name, (current, arguments) -> requireSilence(run(current, name, arguments)));
        }
        replace(session, "update", FelixCommands::update);
        replace(session, "refresh", FelixCommands::refresh);
        replace(session, "resolve", FelixCommands::resolve);
        replace(session, "install", FelixCommands::install);
    }

    /** A variable of a session comes before a command. */
    private static void replace(CommandSession session, String name, Function command) {
        session.put(name, command);
        session.put("felix:" + name, command);
    }

    private static @Nullable Object run(CommandSession session, String name, List<Object> arguments) throws Exception {
        // Unlike that of a variable, the name of a command may have any case.
        if (session.get("Felix:" + name) instanceof Function command) {
            try {
                return command.execute(session, new ArrayList<>(arguments));
            } catch (IllegalArgumentException noMatch) {
                if (!Reasons.of(noMatch).startsWith("Cannot coerce")) {
                    throw noMatch;
                }
                throw CommandException.failure(
                        name + " cannot take " + arguments + "; lb lists the bundles, and help felix:" + name
                                + " the arguments",
                        noMatch);
            }
        }
        throw CommandException.failure(name + " needs the bundle org.apache.felix.gogo.command, which is not active");
    }

    private static @Nullable Object requireSilence(@Nullable Object result) {
        if (result instanceof String complaint && !complaint.isBlank()) {
            throw CommandException.failure(complaint.strip().replaceAll("\\R", "; "));
        }
        return result;
    }

    /** Of several, Felix would tell only of those that it has installed. */
    private static Object install(CommandSession session, List<Object> locations) throws Exception {
        List<String> ids = new ArrayList<>();
        for (Object location : locations) {
            String result = String.valueOf(run(session, "install", List.of(location)));
            ids.add(result.replace("Bundle ID: ", ""));
            requireSilence(result.startsWith("Bundle ID: ") ? "" : result);
        }
        if (ids.isEmpty()) {
            throw CommandException.usage("install needs the file or URL of a bundle");
        }
        return (ids.size() == 1 ? "Bundle ID: " : "Bundle IDs: ") + String.join(", ", ids);
    }

    /** The locations that Hotverbs gives its bundles are no URLs. */
    private static @Nullable Object update(CommandSession session, List<Object> arguments) throws Exception {
        if (arguments.size() != 1) {
            return requireSilence(run(session, "update", arguments));
        }
        Bundle bundle = bundleOf(session, arguments.getFirst());
        if (!bundle.getLocation().startsWith("hotverbs")) {
            return requireSilence(run(session, "update", arguments));
        }
        try (InputStream jar = open(session, bundle)) {
            bundle.update(jar);
            return null;
        } catch (BundleException | IOException failure) {
            throw CommandException.failure("cannot update " + bundle + ": " + Reasons.of(failure), failure);
        }
    }

    private static InputStream open(CommandSession session, Bundle bundle) throws Exception {
        Matcher loaded = LOADED.matcher(bundle.getLocation());
        if (loaded.matches()) {
            return Files.newInputStream(Path.of(URI.create(loaded.group(1))));
        }
        BundleContext context = contextOf(session);
        for (ServiceReference<?> list :
                requireNonNullElse(context.getServiceReferences((String) null, OWN_JARS), new ServiceReference<?>[0])) {
            if (context.getService(list) instanceof Map<?, ?> jars
                    && jars.get(bundle.getLocation()) instanceof URL jar) {
                return jar.openStream();
            }
        }
        throw new IOException("it has no file of its own; name one after its id");
    }

    /** Without bundles, Felix's throws. It also returns before the refresh is over. */
    private static @Nullable Object refresh(CommandSession session, List<Object> arguments) throws Exception {
        if (!arguments.isEmpty()) {
            return run(session, "refresh", arguments);
        }
        var done = new CompletableFuture<FrameworkEvent>();
        wiringOf(session).refreshBundles(null, done::complete);
        done.get();
        return null;
    }

    /** Felix's complains when it has succeeded, and only then. */
    private static @Nullable Object resolve(CommandSession session, List<Object> arguments) {
        List<Bundle> bundles =
                arguments.stream().map(named -> bundleOf(session, named)).toList();
        if (!wiringOf(session).resolveBundles(bundles.isEmpty() ? null : bundles)) {
            throw CommandException.failure("not all bundles could be resolved; start tells what one lacks");
        }
        return null;
    }

    private static Bundle bundleOf(CommandSession session, Object named) {
        return (Bundle) session.convert(Bundle.class, named instanceof Bundle ? named : String.valueOf(named));
    }

    private static FrameworkWiring wiringOf(CommandSession session) {
        return contextOf(session).getBundle(Constants.SYSTEM_BUNDLE_ID).adapt(FrameworkWiring.class);
    }

    private static BundleContext contextOf(CommandSession session) {
        return (BundleContext) session.get(".context");
    }
}
