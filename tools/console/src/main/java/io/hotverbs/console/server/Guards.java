package io.hotverbs.console.server;

import io.hotverbs.shell.CommandException;
import java.io.File;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/** Refuses what is harmless at a shell of one's own, but would end somebody else's process or use up its heap. */
final class Guards {
    /** Gogo's text commands hold a whole line or file in the heap. */
    static final int MOST_TEXT_BYTES = 4 << 20;

    private static final Set<String> ENDING_BUNDLES =
            Set.of("felix:stop", "felix:update", "felix:uninstall", "felix:refresh");
    private static final Set<String> READING_FILES = Set.of(
            "gogo:cat",
            "gogo:grep",
            "gogo:sort",
            "gogo:less",
            "gogo:nano",
            "gogo:head",
            "gogo:tail",
            "gogo:wc",
            "gogo:source");

    private Guards() {}

    static Function around(String name, Function command) {
        return (session, arguments) -> {
            for (Object argument : arguments) {
                if (ENDING_BUNDLES.contains(name) && namesTheFramework(session, argument)) {
                    throw CommandException.failure(
                            "an attached shell does not stop the framework; exit leaves the shell, and SIGTERM ends the process");
                }
                if (READING_FILES.contains(name)) {
                    requireSmall(session.currentDir().resolve(String.valueOf(argument)));
                }
                // Gogo never closes the watch that this needs.
                if (name.equals("gogo:tail") && String.valueOf(argument).matches("(?i)-[a-z]*f.*|--f.*")) {
                    throw CommandException.usage("an attached shell does not follow files");
                }
            }
            return command.execute(session, arguments);
        };
    }

    private static boolean namesTheFramework(CommandSession session, @Nullable Object argument) {
        if (argument instanceof Collection<?> several) {
            return several.stream().anyMatch(each -> namesTheFramework(session, each));
        }
        try {
            Object converted =
                    argument instanceof Bundle ? argument : session.convert(Bundle.class, String.valueOf(argument));
            return converted instanceof Bundle bundle && bundle.getBundleId() == Constants.SYSTEM_BUNDLE_ID;
        } catch (IllegalArgumentException noBundle) {
            return false;
        }
    }

    static Path requireSmall(Path path) {
        File file = path.toFile();
        if (file.length() > MOST_TEXT_BYTES || (file.exists() && !file.isFile() && !file.isDirectory())) {
            throw CommandException.failure(
                    "an attached shell reads only files of up to " + (MOST_TEXT_BYTES >> 20) + " MiB, not " + path);
        }
        return path;
    }
}
