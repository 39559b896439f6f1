"""Small synthetic workflow definitions, in the shapes that each tool saves."""

import json
import zipfile
from itertools import pairwise

PASSWORD = "Tr0ub4dor-and-3"
CONNECTION = f"Server=ledger.example;User Id=robot;Password={PASSWORD}"


def xaml(body):
    return f"""<Activity x:Class="Main"
 xmlns="http://schemas.microsoft.com/netfx/2009/xaml/activities"
 xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml"
 xmlns:sap2010="http://schemas.microsoft.com/netfx/2010/xaml/activities/presentation"
 xmlns:ui="http://schemas.uipath.com/workflow/activities">
<x:Members><x:Property Name="in_Item"/></x:Members>{body}</Activity>"""


MAIN = xaml(r"""<Sequence DisplayName="Main" sap2010:Annotation.AnnotationText="A note">
  <Sequence.Variables><Variable Name="rows"/></Sequence.Variables>
  <ui:LogMessage DisplayName="Log the start"/>
  <ui:ReadRange DisplayName="Read the invoices to post"
    sap2010:WorkflowViewState.IdRef="ReadRange_1"/>
  <Assign DisplayName="Count"><Assign.To><OutArgument>[n]</OutArgument></Assign.To></Assign>
  <ui:CommentOut><ui:CommentOut.Body>
    <ui:SendMail DisplayName="Old mail"/></ui:CommentOut.Body></ui:CommentOut>
  <ui:ForEachRow DisplayName="Each invoice"><ui:ForEachRow.Body><ActivityAction>
    <ui:InvokeWorkflowFile DisplayName="Invoke" WorkflowFileName="Parts\post invoice.xaml"/>
  </ActivityAction></ui:ForEachRow.Body></ui:ForEachRow>
  <ui:SendMail DisplayName="Tell Okonkwo"/>
</Sequence>""")
POST = xaml(f"""<Sequence>
  <ui:NTypeInto DisplayName="Type {PASSWORD} into 'Password'" Text="{PASSWORD}"/>
  <ui:NClick DisplayName="Click 'Search'"/>
  <ui:NClick DisplayName="Click 'Save'" sap2010:WorkflowViewState.IdRef="NClick_7"/>
  <ui:ExecuteNonQuery DisplayName="Note it in {CONNECTION}" ConnectionString="{CONNECTION}"/>
  <ui:GetLedgerBalance/>
</Sequence>""")
PROJECT = {"name": "InvoiceRobot", "main": "Main.xaml", "projectVersion": "1.4.0"}
UIPATH = {"project.json": json.dumps(PROJECT), "Main.xaml": MAIN, "Parts/Post Invoice.xaml": POST}
NUPKG = {
    "InvoiceRobot.nuspec": "<package/>",
    **{f"lib/net45/{name.replace(' ', '%20')}": text for name, text in UIPATH.items()},
}


def _connector(operation, after=(), **parameters):
    inputs = {"host": {"operationId": operation}, "parameters": parameters}
    return {"type": "OpenApiConnection", "inputs": inputs, "runAfter": {a: [] for a in after}}


_EACH = {
    "Is_it_large": {
        "type": "If",
        "actions": {"Ask_the_owner": _connector("Frobnicate")},
        "else": {"actions": {"Create_the_entry": _connector("PostItem", password=PASSWORD)}},
    }
}
FLOW = {
    "properties": {
        "displayName": "Post invoices",
        "definition": {
            "triggers": {"Every_day": {"type": "Recurrence"}},
            "actions": {
                "Send_a_summary": _connector("SendEmailV2", ["Each_invoice"]),
                "Each_invoice": {"type": "Foreach", "actions": _EACH, "runAfter": {"Total": []}},
                "Total": {"type": "InitializeVariable", "runAfter": {"Get_invoices": []}},
                "Get_invoices": _connector("GetItems"),
            },
        },
    }
}
LEGACY_EXPORT = {
    "manifest.json": json.dumps({"schema": "1.0", "resources": {}}),
    "Microsoft.Flow/flows/0a1b/definition.json": json.dumps(FLOW),
}
SOLUTION = {
    "solution.xml": "<ImportExportXml/>",
    "Workflows/Postinvoices-2578E499-0BE1-EC11-BB3C-000D3A233A82.json": json.dumps(FLOW),
}

BPMN = """<?xml version="1.0" encoding="UTF-8"?>
<b:definitions xmlns:b="http://www.omg.org/spec/BPMN/20100524/MODEL">
  <b:process id="p" name="Invoice handling">
    <b:serviceTask id="pay" name="Pay&#10;the invoice"/>
    <b:subProcess id="each" name="Each line"><b:multiInstanceLoopCharacteristics/>
      <b:task id="match" name="Zeile prüfen"/></b:subProcess>
    <b:exclusiveGateway id="gate"/><b:startEvent id="start"/>
    <b:receiveTask id="receive" name="Receive the invoice"/>
    <b:textAnnotation id="note"><b:text>A note</b:text></b:textAnnotation>
    <b:sequenceFlow id="f1" sourceRef="start" targetRef="receive"/>
    <b:sequenceFlow id="f2" sourceRef="receive" targetRef="gate"/>
    <b:sequenceFlow id="f3" sourceRef="gate" targetRef="pay"/>
    <b:sequenceFlow id="f4" sourceRef="gate" targetRef="each"/>
    <b:sequenceFlow id="f5" sourceRef="each" targetRef="pay"/>
    <b:sequenceFlow id="f6" sourceRef="pay" targetRef="receive"/>
  </b:process>
</b:definitions>"""


def node(name, kind, **parameters):
    kind = kind if "." in kind else f"n8n-nodes-base.{kind}"
    return {"name": name, "type": kind, "parameters": parameters, "position": [0, 0]}


_CHAIN = ["Start", "Fetch orders", "Tidy", "Old alert", "Enrich", "Add the row"]
N8N = {
    "name": "Copy orders",
    "nodes": [
        node("Add the row", "googleSheets", operation="append"),
        node("A note", "stickyNote", content="Send it all"),
        node("Enrich", "n8n-nodes-acme.set"),
        node("Tidy", "code", jsCode="return items"),
        node("Old alert", "slack") | {"disabled": True},
        node("Fetch orders", "httpRequest", headers=[{"name": "Authorization", "value": PASSWORD}]),
        node("Start", "scheduleTrigger"),
    ],
    "connections": {name: {"main": [[{"node": after}]]} for name, after in pairwise(_CHAIN)},
}


def save(path, content):
    """Write text, JSON, or files by their names: as an archive, or a folder if no suffix."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str | bytes):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    elif path.suffix == ".json":
        path.write_text(json.dumps(content))
    elif path.suffix:
        with zipfile.ZipFile(path, "w") as archive:
            for name, inner in content.items():
                archive.writestr(name, inner)
    else:
        for name, inner in content.items():
            save(path / name, inner)
    return path
