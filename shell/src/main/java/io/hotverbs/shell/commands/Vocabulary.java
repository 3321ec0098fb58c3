package io.hotverbs.shell.commands;

import io.hotverbs.shell.Assistant;
import io.hotverbs.shell.Spelling;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceInfo;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Knows what each argument can be, by the label that it has in the help. */
record Vocabulary(Services services) implements Assistant {
    private static final Set<String> FILES = Set.of("FILE", "PATH", "PROGRAM", "PROVIDER");

    @Override
    public Optional<Choices> choicesAfter(List<String> words, String begun) {
        return Commands.named(words.getFirst())
                .map(command ->
                        choices(new CommandLine(command).getCommandSpec(), words.subList(1, words.size()), begun));
    }

    private Choices choices(CommandSpec command, List<String> arguments, String begun) {
        int position = 0;
        ArgSpec awaited = null;
        for (String word : arguments) {
            OptionSpec flag = command.optionsMap().get(word);
            position += awaited == null && !word.startsWith("-") ? 1 : 0;
            awaited = awaited == null && flag != null && flag.arity().min() > 0 ? flag : null;
        }
        if (awaited == null && !begun.startsWith("-")) {
            int next = position;
            awaited = command.positionalParameters().stream()
                    .filter(parameter -> parameter.index().contains(next))
                    .findFirst()
                    .orElse(null);
        }
        if (awaited == null) {
            var unused = flagsOf(command).stream().filter(flag -> !arguments.contains(flag));
            return new Choices(unused.toList(), false);
        }
        String earlier = awaited.splitRegex().isEmpty() ? "" : begun.substring(0, begun.lastIndexOf(',') + 1);
        List<String> values = valuesOf(awaited).stream().map(earlier::concat).toList();
        return new Choices(
                values, FILES.contains(awaited.paramLabel()) && (values.isEmpty() || begun.matches("[./~].*")));
    }

    static List<String> flagsOf(CommandSpec command) {
        return command.options().stream()
                .filter(option -> !option.hidden())
                .map(OptionSpec::longestName)
                .toList();
    }

    private List<String> valuesOf(ArgSpec argument) {
        return switch (argument.paramLabel()) {
            case "DEVICE", "PEER" ->
                services.devices().devices().stream().map(DeviceInfo::name).toList();
            case "PROVIDER" ->
                services.devices().providers().stream()
                        .flatMap(provider -> Stream.of(provider.name(), provider.name() + ":" + provider.version()))
                        .distinct()
                        .toList();
            case "MODEL" ->
                CardSpec.defaults().stream()
                        .map(card -> String.valueOf(card.settings().get("model")))
                        .distinct()
                        .toList();
            case "LINK" -> List.of("local", "shm", "udp");
            case "COMMAND" -> List.copyOf(Commands.BY_NAME.keySet());
            default ->
                Stream.ofNullable(argument.completionCandidates())
                        .flatMap(names -> StreamSupport.stream(names.spliterator(), false))
                        .toList();
        };
    }

    /** Returns a hint for the first argument that is close to a known name, if a failure's message quotes it. */
    String hintFor(CommandLine.ParseResult line, String failure) {
        return line.matchedArgs().stream()
                .flatMap(argument -> argument.originalStringValues().stream()
                        .filter(typed -> failure.contains("'" + typed + "'"))
                        .map(typed -> Spelling.hint(typed, valuesOf(argument))))
                .filter(hint -> !hint.isEmpty())
                .findFirst()
                .orElse("");
    }
}
