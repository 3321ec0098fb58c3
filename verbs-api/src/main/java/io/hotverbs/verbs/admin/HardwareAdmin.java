package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.VerbsException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The service that finds this host's real cards. It is thread-safe. */
@ProviderType
public interface HardwareAdmin {
    /** Looks for cards that have come, gone or been flashed. While Linux has RDMA loaded, that also happens every 2 s. */
    void rescan();

    /** Checks, in order, each thing that a real card needs. */
    List<Finding> diagnose();

    /**
     * Returns the used slots of a real card's table of addresses.
     *
     * @throws VerbsException {@code ENODEV} if no real card has this name
     */
    List<GidInfo> gids(String name);

    /**
     * Stores which slot is a real card's {@linkplain io.hotverbs.verbs.Device#gid own address}. Connections that exist keep theirs.
     *
     * @param index the slot, or null to have it chosen again
     * @throws VerbsException {@code ENODEV} if no real card has this name; {@code ENODATA} if the slot is unused
     */
    void chooseGid(String name, @Nullable Integer index);
}
