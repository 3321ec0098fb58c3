package io.hotverbs.core.trust;

import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.security.CodeSigner;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The signers that have one of these certificates, or one that a CA among them has issued. */
record TrustedSigners(Set<X509Certificate> certificates) {
    private static final String CODE_SIGNING = "1.3.6.1.5.5.7.3.3";
    private static final String ANY_PURPOSE = "2.5.29.37.0";
    private static final int DIGITAL_SIGNATURE = 0;

    /** Throws with the reason unless one of a jar's signers is trusted. */
    void requireOneOf(List<CodeSigner> signers) throws IOException {
        if (signers.isEmpty()) {
            throw new IOException("it is not signed, and only jars with a trusted signature may run");
        }
        var reasons = new StringJoiner("; ");
        for (CodeSigner signer : signers) {
            List<X509Certificate> chain = signer.getSignerCertPath().getCertificates().stream()
                    .map(X509Certificate.class::cast)
                    .toList();
            try {
                requireTrusted(chain);
                return;
            } catch (GeneralSecurityException refusal) {
                reasons.add("it is signed by " + chain.getFirst().getSubjectX500Principal() + ", whose certificate "
                        + Reasons.of(refusal));
            }
        }
        throw new IOException(reasons.toString());
    }

    private void requireTrusted(List<X509Certificate> chain) throws GeneralSecurityException {
        X509Certificate own = chain.getFirst();
        if (!isCurrent(own)) {
            throw new CertificateException(
                    "is valid only from " + own.getNotBefore().toInstant() + " to "
                            + own.getNotAfter().toInstant());
        }
        if (!certificates.contains(own)) {
            requireIssued(chain);
        }
        List<String> purposes = own.getExtendedKeyUsage();
        boolean[] uses = own.getKeyUsage();
        if ((purposes != null && !purposes.contains(CODE_SIGNING) && !purposes.contains(ANY_PURPOSE))
                || (uses != null && !uses[DIGITAL_SIGNATURE] && !certificates.contains(own))) {
            throw new CertificateException("is not for signing code");
        }
    }

    private void requireIssued(List<X509Certificate> chain) throws CertificateException {
        // PKIX asks of an anchor neither that it is a CA nor that it is current.
        Set<TrustAnchor> authorities = certificates.stream()
                .filter(certificate -> certificate.getBasicConstraints() >= 0 && isCurrent(certificate))
                .map(certificate -> new TrustAnchor(certificate, null))
                .collect(Collectors.toSet());
        var target = new X509CertSelector();
        target.setCertificate(chain.getFirst());
        try {
            var parameters = new PKIXBuilderParameters(authorities, target);
            parameters.setRevocationEnabled(false);
            parameters.addCertStore(CertStore.getInstance("Collection", new CollectionCertStoreParameters(chain)));
            CertPathBuilder.getInstance("PKIX").build(parameters);
        } catch (GeneralSecurityException noPath) {
            throw new CertificateException("is not trusted, nor issued by a trusted CA that is still valid", noPath);
        }
    }

    private static boolean isCurrent(X509Certificate certificate) {
        try {
            certificate.checkValidity();
            return true;
        } catch (CertificateException _) {
            return false;
        }
    }
}
