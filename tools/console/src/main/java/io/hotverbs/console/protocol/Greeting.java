package io.hotverbs.console.protocol;

import java.net.ProtocolException;
import java.util.List;

/** What a runtime says of itself. {@code data} is empty if it has no data folder. */
public record Greeting(String program, String data) {
    private static final String FORMAT = "HVA1";

    public Frame toFrame() {
        return Frame.ofTexts(Frame.Type.GREETING, FORMAT, program, data);
    }

    public static Greeting in(Frame frame) throws ProtocolException {
        List<String> texts = frame.texts(Frame.Type.GREETING, 3);
        if (!texts.getFirst().equals(FORMAT)) {
            throw new ProtocolException("it runs a later Hotverbs; attach with that one");
        }
        return new Greeting(texts.get(1), texts.get(2));
    }
}
