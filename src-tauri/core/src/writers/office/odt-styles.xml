<office:styles>
  <style:style style:name="Standard" style:family="paragraph">
    <style:paragraph-properties fo:margin-bottom="6pt" fo:line-height="112%"/><style:text-properties fo:font-family="Arial" style:font-family-generic="swiss" fo:font-size="10.5pt"/></style:style>
  <style:style style:name="Title" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:margin-bottom="3pt"/><style:text-properties fo:font-size="20pt" fo:font-weight="bold" style:font-weight-asian="bold"/></style:style>
  <style:style style:name="Subtitle" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties/><style:text-properties fo:font-size="9pt" fo:color="#5b636d"/></style:style>
  <style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph" style:parent-style-name="Standard" style:default-outline-level="1">
    <style:paragraph-properties fo:margin-top="18pt" fo:margin-bottom="6pt" fo:keep-with-next="always" fo:border-bottom="0.5pt solid #d0d4d9" fo:padding-bottom="2pt"/><style:text-properties fo:font-size="14pt" fo:color="#0f6b5c" fo:font-weight="bold" style:font-weight-asian="bold"/></style:style>
  <style:style style:name="Heading_20_2" style:display-name="Heading 2" style:family="paragraph" style:parent-style-name="Standard" style:default-outline-level="2">
    <style:paragraph-properties fo:margin-top="10pt" fo:margin-bottom="4pt" fo:keep-with-next="always"/><style:text-properties fo:font-size="13pt" fo:font-weight="bold" style:font-weight-asian="bold"/></style:style>
  <style:style style:name="Heading_20_3" style:display-name="Heading 3" style:family="paragraph" style:parent-style-name="Standard" style:default-outline-level="3">
    <style:paragraph-properties fo:margin-top="10pt" fo:margin-bottom="4pt" fo:keep-with-next="always"/><style:text-properties fo:font-size="12pt" fo:font-weight="bold" style:font-weight-asian="bold"/></style:style>
  <style:style style:name="Heading_20_4" style:display-name="Heading 4" style:family="paragraph" style:parent-style-name="Standard" style:default-outline-level="4">
    <style:paragraph-properties fo:margin-top="10pt" fo:margin-bottom="4pt" fo:keep-with-next="always"/><style:text-properties fo:font-size="11pt" fo:font-weight="bold" style:font-weight-asian="bold"/></style:style>
  <style:style style:name="List" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:margin-bottom="3pt"/><style:text-properties/></style:style>
  <style:style style:name="Quotations" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:margin-left="6pt" fo:padding-left="8pt" fo:border-left="2pt solid #d0d4d9"/><style:text-properties fo:color="#5b636d"/></style:style>
  <style:style style:name="Code" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:background-color="#f3f4f6" fo:line-height="100%"/><style:text-properties fo:font-family="Courier New" style:font-family-generic="modern" style:font-pitch="fixed" fo:font-size="9pt"/></style:style>
  <style:style style:name="Cell" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:margin-bottom="0pt"/><style:text-properties/></style:style>
  <style:style style:name="HeadCell" style:family="paragraph" style:parent-style-name="Cell">
    <style:paragraph-properties/><style:text-properties fo:font-weight="bold" style:font-weight-asian="bold"/></style:style>
  <style:style style:name="Rule" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:border-bottom="0.5pt solid #d0d4d9"/><style:text-properties fo:font-size="4pt"/></style:style>
  <style:style style:name="Strong" style:family="text"><style:text-properties fo:font-weight="bold" style:font-weight-asian="bold"/></style:style>
  <style:style style:name="Emphasis" style:family="text"><style:text-properties fo:font-style="italic"/></style:style>
  <style:style style:name="Struck" style:family="text"><style:text-properties style:text-line-through-style="solid"/></style:style>
  <style:style style:name="InlineCode" style:family="text"><style:text-properties fo:font-family="Courier New" style:font-family-generic="modern" style:font-pitch="fixed" fo:font-size="9.5pt"/></style:style>
  <style:style style:name="Link" style:family="text"><style:text-properties fo:color="#0f6b5c" style:text-underline-style="solid"/></style:style>
</office:styles>
<office:automatic-styles>
  <style:page-layout style:name="A4"><style:page-layout-properties fo:page-width="210mm" fo:page-height="297mm" fo:margin="1in"/></style:page-layout>
</office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="A4"/></office:master-styles>
