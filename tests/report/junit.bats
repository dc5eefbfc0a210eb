#!/usr/bin/env bats
# The JUnit format keeps to what junit-10.xsd of Jenkins's xUnit plugin allows.

load ../common
load ../runners/compare

# The part of that schema that the format uses: a CI server refuses any other name or place.
write_rules() {
    cat >rules.dtd <<'END'
<!ELEMENT testsuites (testsuite*)>
<!ATTLIST testsuites name CDATA #IMPLIED tests CDATA #IMPLIED failures CDATA #IMPLIED
    errors CDATA #IMPLIED>
<!ELEMENT testsuite (testcase | system-out)*>
<!ATTLIST testsuite name CDATA #REQUIRED tests CDATA #REQUIRED failures CDATA #REQUIRED
    errors CDATA #REQUIRED skipped CDATA #IMPLIED>
<!ELEMENT testcase (failure | error | skipped | system-out)*>
<!ATTLIST testcase name CDATA #REQUIRED classname CDATA #IMPLIED>
<!ELEMENT system-out (#PCDATA)>
END
    for result in failure error skipped; do
        echo "<!ELEMENT $result (#PCDATA)>"
        echo "<!ATTLIST $result type CDATA #IMPLIED message CDATA #IMPLIED>"
    done >>rules.dtd
}

# valid STATUS ELEMENT COMPARE-ARGUMENT...   The XML is valid, and some test case has that result.
valid() {
    write_rules
    run "-$1" --separate-stderr vdsobench compare --format junit "${@:3}"
    echo "$output" >out.xml
    xmllint --noout --dtdvalid rules.dtd out.xml
    [[ $(xmllint --xpath "boolean(//testcase/$2)" out.xml) == true ]]
    [[ $(xmllint --xpath '//testsuite/@skipped = count(//skipped)' out.xml) == true ]]
}

@test "junit: two results, with every kind of test case" {
    synthesize base && synthesize same && synthesize slow --hpet
    valid 0 system-out base same
    valid 1 failure base slow
    edit_rows same '/^getpid,/d'
    valid 3 error base same
    synthesize guest --quality emulated && synthesize slow-guest --quality emulated --hpet
    valid 1 skipped guest slow-guest
}

@test "junit: a fleet, with names and causes that XML cannot hold as they are" {
    synthesize before --last 3 && synthesize after --last 3
    valid 0 system-out before after
    synthesize after --first 2 --last 2 --hpet
    mkdir $'after/<a&"b\x01>' && printf '\xff\xef\xbf\xbe\e]]>\n' >$'after/<a&"b\x01>/failed.txt'
    valid 1 error before after
}
