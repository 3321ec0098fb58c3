package io.hotverbs.shell.output;

import io.hotverbs.verbs.admin.SwapRecord;
import java.util.List;

/** What {@code verbs:rescan} did, and the jars that it could not use. */
public record Rescan(List<SwapRecord> swaps, List<String> problems) {}
