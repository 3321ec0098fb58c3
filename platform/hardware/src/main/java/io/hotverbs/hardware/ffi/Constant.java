package io.hotverbs.hardware.ffi;

/** A C constant. */
public record Constant(String name, int value) {
    public boolean isSetIn(long bits) {
        return (bits & value) != 0;
    }
}
