package io.hotverbs.conformance.rules;

import io.hotverbs.conformance.rig.Rig;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a static method that takes a {@link Rig} as the check of a rule. The rule is kept if the method returns. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Rule {
    int number();

    String title();
}
