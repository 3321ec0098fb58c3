package io.hotverbs.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.console.ScriptRunner;
import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.internal.Reasons;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Does what the command line asks for, and turns any failure into one line and an exit status. */
@Component(property = Launch.ENTRY, reference = @Reference(name = "cards", service = DefaultCards.class))
public final class CommandLineEntry implements ToIntFunction<List<String>> {
    private static final Pattern BARE_WORD = Pattern.compile("[^./]*");

    private final Bundle bundle;
    private final CommandProcessor processor;

    @Activate
    public CommandLineEntry(BundleContext context, @Reference CommandProcessor processor) {
        this.bundle = context.getBundle();
        this.processor = processor;
    }

    @Override
    public int applyAsInt(List<String> line) {
        try (CommandSession session = processor.createSession(
                new FileInputStream(FileDescriptor.in), stream(FileDescriptor.out), stream(FileDescriptor.err))) {
            return run(Arguments.parse(line), session);
        } catch (Exception thrown) {
            CommandException failure = ScriptRunner.explain(thrown);
            System.err.println("hotverbs: " + Reasons.of(failure));
            return failure.exitStatus();
        }
    }

    /** Gogo points {@code System.out} at the running session, so a session that wrote there would write to itself. */
    private static PrintStream stream(FileDescriptor descriptor) {
        return new PrintStream(new FileOutputStream(descriptor), true, UTF_8);
    }

    private int run(Arguments arguments, CommandSession session) throws Exception {
        if (arguments.help) {
            System.out.print(arguments.usage());
        } else if (arguments.version) {
            System.out.println("hotverbs " + bundle.getVersion());
        } else if (arguments.isDemo()) {
            // Called directly, so that Gogo reads no quote, $ or * into a path.
            Function demo = (Function) session.get("verbs:demo");
            Object result = demo.execute(session, new ArrayList<>(arguments.words.subList(1, arguments.words.size())));
            System.out.println(session.format(result, Converter.INSPECT));
        } else {
            try (BufferedReader script = new BufferedReader(open(arguments))) {
                return new ScriptRunner(session, Integer.MAX_VALUE).run(script);
            }
        }
        return 0;
    }

    private static Reader open(Arguments arguments) {
        if (arguments.commands != null) {
            return new StringReader(arguments.commands);
        }
        if (arguments.words.isEmpty()) {
            return new InputStreamReader(System.in, UTF_8);
        }
        String name = arguments.words.getFirst();
        if (BARE_WORD.matcher(name).matches() && !Files.isRegularFile(Path.of(name))) {
            throw Arguments.wrong("'" + name + "' is neither demo nor a script; commands go after -c");
        }
        try {
            return new StringReader(Texts.read(Path.of(name)));
        } catch (IOException unreadable) {
            throw CommandException.failure(
                    "cannot read " + (unreadable instanceof FileNotFoundException ? "" : name + ": ")
                            + Reasons.of(unreadable),
                    unreadable);
        }
    }
}
