use aws_lc_rs::digest::{SHA256, digest};
use rustls_pki_types::CertificateDer;
use tillbook_simulator::Stores;
use tillbook_simulator::apple::{OcspAnswer, OcspSigner};
use webpki::aws_lc_rs::{ECDSA_P256_SHA256, ECDSA_P384_SHA384};
use x509_cert::Certificate;
use x509_cert::der::asn1::OctetString;
use x509_cert::der::oid::db::rfc5912::ID_SHA_256;
use x509_cert::der::{Decode, Encode};
use x509_cert::spki::AlgorithmIdentifierOwned;
use x509_ocsp::{BasicOcspResponse, CertId, CertStatus, OcspRequest, OcspResponse, Request, TbsRequest};

use crate::apple::certificates;
use crate::support::http;

/// Asks about the leaf, and returns whether the answer is good, fresh and signed by the key that it names.
async fn ask(stores: &Stores) -> [bool; 3] {
    let chain = certificates(&stores.apple.signer().sign_bytes(b"{}"));
    let [leaf, issuer] = [0, 1].map(|index| Certificate::from_der(&chain[index]).unwrap().tbs_certificate);
    let hash = |bytes: &[u8]| OctetString::new(digest(&SHA256, bytes).as_ref()).unwrap();
    let req_cert = CertId {
        hash_algorithm: AlgorithmIdentifierOwned { oid: ID_SHA_256, parameters: None },
        issuer_name_hash: hash(&issuer.subject.to_der().unwrap()),
        issuer_key_hash: hash(issuer.subject_public_key_info.subject_public_key.raw_bytes()),
        serial_number: leaf.serial_number,
    };
    let request_list = vec![Request { req_cert, single_request_extensions: None }];
    let request =
        OcspRequest { tbs_request: TbsRequest { request_list, ..Default::default() }, optional_signature: None };
    let sent = http().post(format!("{}/ocsp", stores.url())).body(request.to_der().unwrap()).send().await.unwrap();
    let response = OcspResponse::from_der(&sent.bytes().await.unwrap()).unwrap().response_bytes.unwrap().response;
    let response = BasicOcspResponse::from_der(response.as_bytes()).unwrap();

    let (signer, algorithm) = match &response.certs {
        Some(delegates) => (CertificateDer::from(delegates[0].to_der().unwrap()), ECDSA_P256_SHA256),
        None => (chain[1].clone(), ECDSA_P384_SHA384),
    };
    let (signer, data) = (webpki::EndEntityCert::try_from(&signer).unwrap(), &response.tbs_response_data);
    [
        data.responses[0].cert_status == CertStatus::good(),
        data.responses[0].next_update.unwrap().0.to_system_time() > std::time::SystemTime::now(),
        signer.verify_signature(algorithm, &data.to_der().unwrap(), response.signature.raw_bytes()).is_ok(),
    ]
}

#[tokio::test]
async fn each_bad_answer_is_bad_in_one_way() {
    let stores = Stores::start().unwrap();
    for signer in [OcspSigner::Issuer, OcspSigner::Delegate] {
        stores.ocsp.sign_as(signer);
        for (answer, expected) in [
            (OcspAnswer::Good, [true, true, true]),
            (OcspAnswer::Revoked, [false, true, true]),
            (OcspAnswer::Stale, [true, false, true]),
            (OcspAnswer::WronglySigned, [true, true, false]),
        ] {
            stores.ocsp.answer_with(answer);
            assert_eq!(ask(&stores).await, expected, "{answer:?} from {signer:?}");
        }
    }
}
