package io.hotverbs.shell.arguments;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a number from 0 to 1. */
public final class ProbabilityConverter implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
        try {
            double probability = Double.parseDouble(text);
            if (probability >= 0 && probability <= 1) {
                return probability;
            }
        } catch (NumberFormatException _) {
            // It is refused like a number that is out of range.
        }
        throw new TypeConversionException("'" + text + "' is not a probability from 0 to 1");
    }
}
