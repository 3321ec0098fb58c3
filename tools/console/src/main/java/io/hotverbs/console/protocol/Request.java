package io.hotverbs.console.protocol;

import java.net.ProtocolException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a client wants, and where it stands.
 *
 * @param folder its current folder
 * @param terminal the type of its terminal, or empty if it has none
 */
public record Request(Mode mode, String folder, String home, String terminal, String commands) {
    public enum Mode {
        /** The prompt. */
        PROMPT,
        /** Standard input, as a script. */
        SCRIPT,
        /** The commands. */
        COMMANDS,
        /** The commands as one stage of a rollout: the runtime waits out the probations, and stays ready to undo them. */
        STAGE
    }

    public Frame toFrame() {
        return Frame.ofTexts(Frame.Type.REQUEST, mode.name(), folder, home, terminal, commands);
    }

    public static Request in(Frame frame) throws ProtocolException {
        List<String> texts = frame.texts(Frame.Type.REQUEST, 5);
        Mode mode = Stream.of(Mode.values())
                .filter(known -> known.name().equals(texts.getFirst()))
                .findAny()
                .orElseThrow(() -> new ProtocolException("this runtime is too old for the request"));
        return new Request(mode, texts.get(1), texts.get(2), texts.get(3), texts.get(4));
    }
}
