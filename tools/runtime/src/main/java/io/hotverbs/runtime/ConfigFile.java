package io.hotverbs.runtime;

import io.hotverbs.verbs.admin.CardAdmin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of settings, named {@code PID.cfg}, or {@code FACTORY-NAME.cfg} for one of several. */
record ConfigFile(Path path) {
    static final String SUFFIX = ".cfg";

    private static final Set<String> OWN_PIDS =
            new TreeSet<>(Set.of("io.hotverbs.core", "io.hotverbs.depot", "io.hotverbs.hardware", TrustFile.PID));
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*?)\\1( +[#;].*)?");

    /** Returns the PID, and the name if there is one. */
    List<String> pidAndName() {
        String file = String.valueOf(path.getFileName());
        return List.of(file.substring(0, file.length() - SUFFIX.length()).split("[-~]", 2));
    }

    /** The message of a failure says what is wrong with the file. */
    Map<String, Object> read() throws IOException {
        requireKnownName();
        Map<String, Object> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line : Texts.read(path)
                .replaceAll("\\h", " ")
                .lines()
                .map(String::strip)
                .toList()) {
            if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith(";")) {
                add(line, settings);
            }
        }
        List<String> identity = pidAndName();
        if (identity.getFirst().equals(CardAdmin.FACTORY_PID) && identity.size() == 2) {
            settings.putIfAbsent("name", identity.getLast());
        }
        return settings;
    }

    /** Other bundles may have any PID, but a slip in one of ours would go unnoticed. */
    private void requireKnownName() throws IOException {
        List<String> identity = pidAndName();
        String pid = identity.getFirst();
        boolean isKnown = identity.size() == 1 ? OWN_PIDS.contains(pid) : pid.equals(CardAdmin.FACTORY_PID);
        if (!isKnown && (pid.toLowerCase(Locale.ROOT).contains("hotverbs") || !pid.contains("."))) {
            throw new IOException("its name must be " + CardAdmin.FACTORY_PID
                    + "-NAME.cfg for a card, or else a PID such as " + String.join(", ", OWN_PIDS) + ", with .cfg");
        }
    }

    /** Java's own format is not used, since it would take the backslashes out of filters and paths. */
    private static void add(String line, Map<String, Object> settings) throws IOException {
        String[] parts = line.split("\\s*=\\s*", 2);
        if (parts.length < 2 || parts[0].isEmpty()) {
            throw new IOException("the line '" + line + "' is not NAME = VALUE");
        }
        Matcher quoted = QUOTED.matcher(parts[1]);
        String value = quoted.matches() ? quoted.group(2) : parts[1].replaceFirst(" +[#;].*", "");
        Object earlier = settings.put(parts[0], value);
        if (earlier != null && !earlier.equals(value)) {
            throw new IOException(parts[0] + " is set twice, to '" + earlier + "' and to '" + value + "'");
        }
    }
}
