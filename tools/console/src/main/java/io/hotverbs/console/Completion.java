package io.hotverbs.console;

import io.hotverbs.shell.Assistant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.felix.service.command.CommandSession;
import org.jline.builtins.Completers;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.osgi.framework.BundleContext;

/** Completes the names of all commands, and the arguments of ours. The arguments of others are taken to be files. */
record Completion(CommandSession session, BundleContext context) implements Completer {
    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        List<String> before = line.words().subList(0, line.wordIndex()).reversed().stream()
                .takeWhile(word -> !word.matches(".*[;|{]"))
                .toList()
                .reversed();
        Assistant.Choices choices = before.isEmpty()
                ? commands(line.word())
                : Optional.ofNullable(context.getServiceReference(Assistant.class))
                        .map(context::getService)
                        .flatMap(assistant -> assistant.choicesAfter(before, line.word()))
                        .orElse(new Assistant.Choices(List.of(), true));
        choices.words().forEach(word -> candidates.add(new Candidate(word)));
        if (choices.files()) {
            new Completers.FilesCompleter(session.currentDir()).complete(reader, line, candidates);
        }
    }

    /** A name is offered without its scope too, once something of it has been typed. */
    private Assistant.Choices commands(String begun) {
        List<String> scoped = Conveniences.commandsOf(session);
        Stream<String> bare = scoped.stream().map(name -> name.substring(name.indexOf(':') + 1));
        Stream<String> offered = begun.isEmpty()
                ? scoped.stream().filter(name -> name.startsWith("verbs:"))
                : Stream.concat(scoped.stream(), bare).distinct();
        return new Assistant.Choices(offered.toList(), false);
    }
}
