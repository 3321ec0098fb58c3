package io.hotverbs.bench;

import java.util.function.DoubleSupplier;

/** One thing to measure. */
record Figure(String name, String unit, DoubleSupplier measure) {
    String format(double value) {
        return (digits(value) + " " + unit).strip();
    }

    static String digits(double value) {
        return new java.math.BigDecimal(value, new java.math.MathContext(3)).toPlainString();
    }
}
