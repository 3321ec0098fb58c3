package io.hotverbs.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Marks a test that takes a released {@link Build}, and runs once for each. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0}")
@MethodSource("io.hotverbs.runtime.Build#releases")
@EnabledIfSystemProperty(
        named = Build.RELEASES,
        matches = ".+",
        disabledReason = "it needs the built releases; .ci/release builds them and runs it")
@interface ForEachRelease {}
