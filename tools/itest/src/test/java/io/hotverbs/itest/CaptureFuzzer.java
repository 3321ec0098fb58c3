package io.hotverbs.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.CaptureFiles;
import io.hotverbs.wire.pcap.Dissection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A capture file is read or refused. The input is a file, or says how to damage a sound one. */
public final class CaptureFuzzer {

    private static final List<byte[]> SOUND =
            Stream.of(CaptureFiles.Form.values()).map(CaptureFiles::sample).toList();

    private CaptureFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        play(bytes);
    }

    /** Returns nothing for a file that is refused. */
    static Optional<Dissection> play(byte[] bytes) {
        var input = new Input(bytes);
        byte[] file = bytes;
        if (input.below(8) > 0) {
            file = SOUND.get(input.below(SOUND.size())).clone();
            input.damage(MemorySegment.ofArray(file), file.length);
            input.damage(MemorySegment.ofArray(file), file.length);
            file = Arrays.copyOf(file, file.length - input.oneOf(0, 0, input.below(file.length)));
        }
        try {
            Dissection found = Dissection.of(new ByteArrayInputStream(file));
            assertThat(found.badIcrc()).isLessThanOrEqualTo(found.packets().size());
            return Optional.of(found);
        } catch (IOException refused) {
            return Optional.empty();
        }
    }
}
