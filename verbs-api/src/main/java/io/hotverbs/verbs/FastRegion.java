package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A region that is given its memory by a {@linkplain QueuePair#fastRegister request}, and loses it when either side
 * invalidates its key. Its memory, address and keys are those of the registration that was last posted; before any, it
 * is empty. Its keys follow each other as {@linkplain MemoryWindow#remote those of a window} do. It cannot be {@linkplain #reregister re-registered}.
 */
@ProviderType
public interface FastRegion extends MemoryRegion {}
