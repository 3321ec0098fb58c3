package io.hotverbs.itest;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing that is never swapped may refer to anything that is, or refreshing a provider would restart consumers. */
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.hotverbs");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            verbs        | verbs
            wire         | wire
            core         | verbs
            depot        | verbs core.jars
            metrics      | verbs core.monitor
            console      | verbs shell core.monitor
            hardware               | verbs
            provider.ibverbs       | verbs hardware.ffi hardware.port
            fabric                 | verbs wire
            channel      | verbs
            nio          | verbs channel
            embedded     | verbs
            examples     | verbs channel embedded roce
            traffic      | verbs channel
            conformance  | verbs
            shell        | verbs traffic conformance wire
            transport    | verbs wire
            queues       | verbs transport
            roce         | verbs transport queues
            tidrdma      | verbs transport wire
            provider.hfi1 | verbs transport wire queues
            provider.sim | verbs transport queues
            provider.hip08 | verbs transport
            provider.hip08.driver | verbs provider.hip08.abi
            provider.hip08.adapter | verbs provider.hip08.abi transport
            """)
    void aModuleUsesOnlyThoseItMay(String module, String allowed) {
        Stream<String> ours =
                Stream.of((module + " " + allowed).split(" ", -1)).map(name -> "io.hotverbs." + name + "..");
        String[] packages = Stream.concat(
                        ours,
                        Stream.of(
                                "java..",
                                "javax..",
                                "jdk..",
                                "org..",
                                "com..",
                                "picocli..",
                                "io.prometheus..",
                                "aQute.."))
                .toArray(String[]::new);

        classes()
                .that()
                .resideInAPackage("io.hotverbs." + module + "..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(CODE);
    }

    /** A package and its parent count as two. */
    @Test
    void noPackagesFormACycle() {
        slices().matching("io.hotverbs.(**)").should().beFreeOfCycles().check(CODE);
    }

    /** Comments count too. The sub-package {@code tid} is no part of the engine: it joins hfi1 and tidrdma. */
    @Test
    void theRcEngineHasNoWordOfOmniPath() throws IOException {
        Path engine =
                Path.of(System.getProperty("hotverbs.root"), "engine/transport/src/main/java/io/hotverbs/transport");
        List<Path> sources;
        try (Stream<Path> files = Files.walk(engine)) {
            sources = files.filter(file -> Files.isRegularFile(file) && !file.startsWith(engine.resolve("tid")))
                    .toList();
        }

        assertThat(sources)
                .isNotEmpty()
                .allSatisfy(source -> assertThat(wordsOf(source))
                        .as("the words of %s", source.getFileName())
                        .filteredOn(word -> word.matches("omni.*|opa|opfn|hfi|tids?|tidrdma"))
                        .isEmpty());
    }

    /** Also takes names such as {@code isTidData} and {@code TID_ACK} apart. */
    private static Stream<String> wordsOf(Path source) throws IOException {
        return Pattern.compile("[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
                .matcher(Files.readString(source))
                .results()
                .map(word -> word.group().toLowerCase(Locale.ROOT));
    }

    @Test
    void theApiNeedsTheJdkAlone() {
        classes()
                .that()
                .resideInAPackage("io.hotverbs.verbs..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.hotverbs.verbs..", "java..", "org.jspecify..", "org.osgi.annotation..")
                .check(CODE);
    }

    @Test
    void whatIsSwappedOwnsNoThreadSocketOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.hotverbs.transport..",
                        "io.hotverbs.provider..",
                        "io.hotverbs.queues..",
                        "io.hotverbs.roce..",
                        "io.hotverbs.tidrdma..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(lang\\.(Thread|ThreadLocal)|(util\\.concurrent|net|nio\\.channels|time)\\..*)")
                .orShould()
                .accessTargetWhere(describe(
                        "all of System but arraycopy",
                        access -> access.getTargetOwner().isEquivalentTo(System.class)
                                && !access.getName().equals("arraycopy")))
                .check(CODE);
    }
}
