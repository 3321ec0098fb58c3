package io.hotverbs.shell.arguments;

import io.hotverbs.verbs.admin.SwapMode;
import picocli.CommandLine.Option;

public final class DryRunOption {
    @Option(names = "--dry-run", description = "Go as far as Prepare, and change nothing.")
    boolean dryRun;

    public SwapMode mode() {
        return dryRun ? SwapMode.DRY_RUN : SwapMode.FOR_REAL;
    }
}
