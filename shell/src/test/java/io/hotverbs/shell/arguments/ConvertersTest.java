package io.hotverbs.shell.arguments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class ConvertersTest {
    @ParameterizedTest
    @CsvSource({
        "64, 64",
        "64B, 64",
        "007, 7",
        "4k, 4096",
        "4K, 4096",
        "4kb, 4096",
        "4 KiB, 4096",
        "1MiB, 1048576",
        "1mIB, 1048576",
        "1.5m, 1572864",
        "2G, 2147483648"
    })
    void readsSizes(String text, long bytes) {
        assertThat(new SizeConverter().convert(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "k", "-1", "4x", "4ib", "1e3", "0.5", "1,024", "99999999999999999999", "9999999999t"})
    void refusesWhatIsNoSize(String text) {
        assertThatExceptionOfType(TypeConversionException.class)
                .isThrownBy(() -> new SizeConverter().convert(text))
                .withMessageContaining("'" + text + "'");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "200us, 200", "1.5MS, 1500", "10s, 10000000"})
    void readsDelays(String text, long micros) {
        assertThat(new DelayConverter().convert(text)).isEqualTo(Duration.ofNanos(micros * 1000));
    }

    @ParameterizedTest
    @ValueSource(strings = {"5", "-1ms", "11s", "99999999999999999999999s", "soon"})
    void refusesWhatIsNoDelay(String text) {
        assertThatExceptionOfType(TypeConversionException.class).isThrownBy(() -> new DelayConverter().convert(text));
    }
}
