package io.hotverbs.console.client;

import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.Request;
import java.io.IOException;
import java.time.Duration;
import org.jline.terminal.Attributes;
import org.jline.terminal.Attributes.ControlChar;
import org.jline.terminal.Attributes.OutputFlag;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Hands this terminal to the prompt in the runtime, key by key. Only Ctrl-\ is kept back, to leave a runtime that stands still. */
final class RawTerminal {
    private static final int QUIT_STATUS = 131;

    private RawTerminal() {}

    static int run(Remote remote, Request request) throws IOException {
        Terminal terminal =
                TerminalBuilder.builder().system(true).provider("ffm").build();
        Attributes usual = terminal.enterRawMode();
        CtrlC.handle(() -> terminal.setAttributes(usual), Duration.ZERO);
        try {
            Attributes raw = terminal.getAttributes();
            raw.setOutputFlag(OutputFlag.OPOST, false);
            raw.setControlChar(ControlChar.VMIN, 1);
            raw.setControlChar(ControlChar.VTIME, 0);
            raw.setControlChar(ControlChar.VINTR, 0);
            raw.setControlChar(ControlChar.VSUSP, 0);
            terminal.setAttributes(raw);
            terminal.handle(Terminal.Signal.QUIT, _ -> System.exit(QUIT_STATUS));
            remote.tell(request.toFrame());
            terminal.handle(Terminal.Signal.WINCH, _ -> remote.tell(sizeOf(terminal)));
            return remote.ask(sizeOf(terminal));
        } finally {
            terminal.setAttributes(usual);
        }
    }

    private static Frame sizeOf(Terminal terminal) {
        Size size = terminal.getSize();
        return Frame.of(Frame.Type.SIZE, size.getColumns(), size.getRows());
    }
}
