package io.hotverbs.verbs.admin;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The packets that pass a modelled card's port until this is closed. It is thread-safe. */
@ProviderType
public interface Recording extends AutoCloseable {

    /** No more packets than this are kept. */
    int MAX_PACKETS = 100_000;

    /** Returns those so far, oldest first. */
    List<PacketInfo> packets();

    @Override
    void close();
}
