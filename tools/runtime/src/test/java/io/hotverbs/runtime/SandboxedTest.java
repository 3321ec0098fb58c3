package io.hotverbs.runtime;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a sandbox. */
abstract class SandboxedTest {
    @TempDir
    Path folder;

    Sandbox hotverbs;

    @BeforeEach
    void openSandbox() throws IOException {
        hotverbs = new Sandbox(folder);
    }

    @AfterEach
    void checkThatNothingIsLeft() {
        hotverbs.close();
    }
}
