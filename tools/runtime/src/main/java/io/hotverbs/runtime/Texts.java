package io.hotverbs.runtime;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Reads text as editors save it. */
final class Texts {
    private static final int MOST_MEBIBYTES = 4;

    private Texts() {}

    /** It is UTF-8, unless a byte-order mark says UTF-16. */
    static String read(Path file) throws IOException {
        // Unlike Files, this stream says in its exceptions what is wrong with the file.
        try (var in = new FileInputStream(file.toFile())) {
            ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes((MOST_MEBIBYTES << 20) + 1));
            if (bytes.remaining() > MOST_MEBIBYTES << 20) {
                throw new IOException("it is larger than " + MOST_MEBIBYTES + " MiB");
            }
            boolean isWide = bytes.remaining() >= 2 && (bytes.getChar(0) == 0xfeff || bytes.getChar(0) == 0xfffe);
            return (isWide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8)
                    .newDecoder()
                    .decode(bytes)
                    .toString()
                    .replaceFirst("^\\x{FEFF}", "");
        } catch (CharacterCodingException otherEncoding) {
            throw new IOException("it is not saved as UTF-8", otherEncoding);
        }
    }
}
