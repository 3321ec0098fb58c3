package io.hotverbs.console.server;

import io.hotverbs.console.protocol.Request;
import io.hotverbs.shell.Assistant;
import io.hotverbs.verbs.internal.Threads;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.apache.felix.gogo.jline.Builtin;
import org.apache.felix.gogo.jline.Converters;
import org.apache.felix.gogo.jline.Posix;
import org.apache.felix.gogo.jline.Procedural;
import org.apache.felix.gogo.jline.Shell;
import org.apache.felix.gogo.runtime.CommandProcessorImpl;
import org.apache.felix.gogo.runtime.CommandProxy;
import org.apache.felix.gogo.runtime.CommandSessionImpl;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.threadio.ThreadIO;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;

/**
 * A Gogo for one client, with all the commands of the framework. It needs Gogo's bundles installed, but not started: that would have them
 * take over the application's standard streams and its terminal.
 */
final class PrivateGogo implements AutoCloseable {
    /** The property of a {@link Runnable} service with which the launcher or {@code embedded} gets the commands ready. */
    private static final String PREPARER = "(hotverbs.prepares=shell)";

    private static final String COMMANDS =
            "(&(" + CommandProcessor.COMMAND_SCOPE + "=*)(" + CommandProcessor.COMMAND_FUNCTION + "=*))";
    private static final String SHELL_BUNDLE = "org.apache.felix.gogo.jline";

    /** Gogo passes over a profile that it does not find. */
    private static final String NO_PROFILE = "hotverbs-has-no-profile";

    /** The bit of Gogo's mode of a redirection. */
    private static final int READ = 1;

    final Shell shell;

    private final BundleContext context;
    private final CommandProcessorImpl processor;
    private final List<ServiceTracker<?, ?>> trackers = new ArrayList<>();

    PrivateGogo(BundleContext context) throws InvalidSyntaxException {
        this.context = context;
        for (ServiceReference<Runnable> preparer : context.getServiceReferences(Runnable.class, PREPARER)) {
            context.getService(preparer).run();
        }
        // Where Gogo runs anyway, the commands that print to System.out reach the client through this.
        ServiceReference<ThreadIO> streams = context.getServiceReference(ThreadIO.class);
        processor = new CommandProcessorImpl(streams == null ? null : context.getService(streams)) {
            @Override
            public Path redirect(CommandSessionImpl session, Path path, int mode) {
                Path file = super.redirect(session, path, mode);
                return (mode & READ) == 0 ? file : Guards.requireSmall(file);
            }
        };
        processor.addConstant(".context", context);
        processor.addConverter(
                new Converters(context.getBundle(Constants.SYSTEM_BUNDLE_ID).getBundleContext()));
        shell = new Shell(new OwnContext(), processor, NO_PROFILE);
        add("osgi", processor, "addCommand removeCommand eval");
        add("gogo", shell, "source");
        add(
                "gogo",
                new Builtin(),
                "format getopt new set tac type jobs fg bg keymap setopt unsetopt complete history widget");
        add("gogo", new Procedural(), "each if not throw try until while break continue");
        add("gogo", new Posix(processor), "cat echo grep sort sleep cd pwd ls head tail wc date");
        track(COMMANDS, this::addCommands);
        track("(objectClass=" + Converter.class.getName() + ")", this::addConverter);
    }

    void addCommandsForTerminals() {
        add("gogo", new Posix(processor), "less watch nano clear ttop");
    }

    private void add(String scope, Object target, String names) {
        Stream.of(names.split(" ", -1))
                .forEach(name -> processor.addCommand(
                        scope, Guards.around(scope + ":" + name, new CommandProxy(target, name)), name));
    }

    /** {@code adder} returns what undoes it. */
    private void track(String filter, java.util.function.Function<ServiceReference<Object>, Runnable> adder)
            throws InvalidSyntaxException {
        var tracker = new ServiceTracker<Object, Runnable>(context, context.createFilter(filter), null) {
            @Override
            public @Nullable Runnable addingService(ServiceReference<Object> service) {
                // Where that bundle runs, its shell would stop the framework when it ends.
                Bundle owner = service.getBundle();
                return owner == null || SHELL_BUNDLE.equals(owner.getSymbolicName()) ? null : adder.apply(service);
            }

            @Override
            public void removedService(ServiceReference<Object> service, Runnable undo) {
                undo.run();
            }
        };
        trackers.add(tracker);
        tracker.open();
    }

    private Runnable addCommands(ServiceReference<Object> service) {
        String scope = String.valueOf(service.getProperty(CommandProcessor.COMMAND_SCOPE));
        Object names = service.getProperty(CommandProcessor.COMMAND_FUNCTION);
        int ranking = service.getProperty(Constants.SERVICE_RANKING) instanceof Integer given ? given : 0;
        List<Function> commands = new ArrayList<>();
        for (Object each : names instanceof Object[] several ? several : new Object[] {names}) {
            String name = String.valueOf(each);
            commands.add(Guards.around(scope + ":" + name, new CommandProxy(context, service, name)));
            processor.addCommand(scope, commands.getLast(), name, ranking);
        }
        return () -> commands.forEach(processor::removeCommand);
    }

    private Runnable addConverter(ServiceReference<Object> service) {
        if (context.getService(service) instanceof Converter converter) {
            processor.addConverter(converter);
            return () -> processor.removeConverter(converter);
        }
        return () -> {};
    }

    CommandSession openSession(Request request, InputStream in, OutputStream out, OutputStream err)
            throws ReflectiveOperationException {
        CommandSessionImpl session = processor.createSession(in, out, err);
        // Gogo's own threads would keep the JVM alive when its program has ended.
        Field executor = CommandSessionImpl.class.getDeclaredField("executor");
        executor.setAccessible(true);
        ((ThreadPoolExecutor) executor.get(session)).setThreadFactory(Threads.named("hotverbs-attach-job"));
        session.put(Assistant.HAS_TERMINAL, !request.terminal().isEmpty());
        session.put(Assistant.HOME, request.home().isEmpty() ? null : request.home());
        try {
            session.currentDir(Path.of(request.folder()));
        } catch (InvalidPathException inThisLocale) {
            session.currentDir(Path.of("/"));
        }
        return session;
    }

    /** Interrupts the commands that still run. */
    @Override
    public void close() {
        trackers.forEach(ServiceTracker::close);
        processor.stop();
    }

    /** It has no way to stop the framework. */
    private final class OwnContext implements Shell.Context {
        @Override
        public @Nullable String getProperty(String name) {
            return context.getProperty(name);
        }

        @Override
        public void exit() {}
    }
}
