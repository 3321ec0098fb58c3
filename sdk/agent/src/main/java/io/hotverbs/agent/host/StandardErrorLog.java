package io.hotverbs.agent.host;

import io.hotverbs.verbs.internal.PlainText;
import java.io.PrintStream;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Logs to standard error. SLF4J's own simple logger would obey the program's system properties, which can send it to standard output. */
public final class StandardErrorLog implements SLF4JServiceProvider {
    /** Is read before the program can replace it. */
    private static final PrintStream ERR = System.err;

    static volatile boolean isVerbose;

    /** SLF4J itself obeys some properties too, which are meant for the program's copy of it. Call this before the program starts. */
    static void bindDespiteProperties() {
        var programs = new Properties();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("slf4j.")) {
                programs.setProperty(name, System.clearProperty(name));
            }
        }
        if (!programs.isEmpty()) {
            var _ = LoggerFactory.getILoggerFactory();
            System.getProperties().putAll(programs);
        }
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new Lines(name.startsWith("io.hotverbs.nio."));
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}

    private static final class Lines extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1;

        private final boolean isOfSockets;

        Lines(boolean isOfSockets) {
            this.isOfSockets = isOfSockets;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level,
                @Nullable Marker marker,
                String pattern,
                Object @Nullable [] arguments,
                @Nullable Throwable cause) {
            String line = PlainText.of(
                    MessageFormatter.basicArrayFormat(pattern, arguments) + (cause == null ? "" : ": " + cause));
            ERR.println("hotverbs: " + line.replaceAll("\\p{Cc}+", " "));
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return isVerbose && isOfSockets;
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}
