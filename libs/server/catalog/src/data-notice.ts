/** NIST asks products that use its API to show the first sentence as it stands. */
export const DATA_NOTICE =
  'This product uses the NVD API but is not endorsed or certified by the NVD. ' +
  "It also uses CVE records from the CVE Program, CISA's KEV catalogue and FIRST's EPSS.";
