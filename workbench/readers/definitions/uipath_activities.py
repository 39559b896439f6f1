"""What UiPath's own activities do. Any activity that is not named here may write."""

import re
from xml.etree.ElementTree import Element

from workbench.readers.definitions import proposals
from workbench.readers.definitions.proposals import Proposal, word_set

_LOOPS = word_set(
    "DoWhile ExcelForEachRow ForEach ForEachEmail ForEachFile ForEachFolder ForEachRow "
    "InterruptibleDoWhile InterruptibleWhile ParallelForEach While"
)
_STRUCTURE = _LOOPS | word_set(
    "ActivityAction ActivityFunc Break CancellationScope Catch CheckFalse CheckTrue Continue Delay "
    "FlowDecision FlowStep FlowSwitch Flowchart If IfElseIf Parallel Pick PickBranch Reference "
    "Rethrow RetryScope Sequence ShouldStop State StateMachine Switch TerminateWorkflow Throw "
    "TimeoutScope Transition TryCatch "
    "BrowserScope ExcelApplicationCard ExcelApplicationScope ExcelProcessScope "
    "OutlookApplicationCard WindowScope WordApplicationScope"
)
_LOGGING = word_set(
    "AddLogFields Comment Highlight LogMessage MessageBox RemoveLogFields ReportStatus SaveImage "
    "SetTransactionProgress TakeScreenshot WriteLine"
)
_DATA = word_set(
    "AddDataColumn AddDataRow AddToCollection AppendItemToCollection Assign AssignOperation "
    "BuildDataTable ClearCollection ClearDataTable CSharpReference CSharpValue "
    "DelegateArgumentValue DeserializeJson DeserializeJsonArray DeserializeXml ExistsInCollection "
    "FilterDataTable GenerateDataTable GetRowItem InArgument IsMatch JoinDataTables Literal "
    "LookupDataTable Matches MergeDataTable ModifyText MultipleAssign OutputDataTable "
    "RemoveDataColumn RemoveDataRow RemoveDuplicateRows RemoveFromCollection Replace SortDataTable "
    "SplitText VisualBasicReference VisualBasicValue"
)
_READS = (
    "CheckState DatabaseConnect DatabaseDisconnect DigitizeDocument ExcelGetWorkbookSheets "
    "ExcelReadCell ExcelReadColumn ExcelReadRange ExcelReadRow ExtractData ExtractDataGeneric "
    "FileExists FindChildren FindFirstLastDataRow FolderExists GetAttribute GetFullText "
    "GetIMAPMailMessages GetLastDownloadedFile GetOCRText GetOutlookMailMessages GetPassword "
    "GetQueueItems GetRobotAsset GetRobotCredential GetSecureCredential GetText GetUrl "
    "GetUsernamePassword GetValue GetVisibleText ImageFound InputDialog OnUiElementAppear "
    "PathExists ReadCell ReadCellValue ReadColumn ReadCsvFile ReadPDFText ReadPDFWithOCR ReadRange "
    "ReadRow ReadStorageText ReadTextFile RequestCredential SelectFile SelectFolder TextExists "
    "UiElementExists WaitUiElementAppear WaitUiElementVanish"
)
_NAVIGATES = (
    "Activate ApplicationCard CloseApplication CloseTab CloseWindow GoBack GoToUrl Hover "
    "KillProcess MaximizeWindow MouseScroll NavigateBrowser NavigateTo OpenApplication OpenBrowser "
    "RefreshBrowser SetFocus"
)
_WRITES = (
    "AddCredential AddQueueItem AddTransactionItem AppendCsvFile AppendLine AppendRange "
    "AppendWriteCsvFile BulkAddQueueItems BulkInsert BulkUpdate ClearRange CopyFile CreateFile "
    "Delete DeleteFile DeleteFolder DeleteQueueItems ExcelAppendRange ExcelWriteCell "
    "ExcelWriteRange ExecuteNonQuery ForwardEmail InsertDataTable MoveFile MoveOutlookMessage "
    "ReplyToEmail SaveExcelFile SaveExcelFileAs SendEmailConnections SendExchangeMail SendMail "
    "SendOutlookMail SetAsset SetCredential WriteCell WriteCsvFile WriteRange WriteStorageText "
    "WriteTextFile"
)
_HOUSEKEEPING = "CreateDirectory GetQueueItem PostponeTransactionItem SetTransactionStatus"
_PROPOSALS = {
    **dict.fromkeys(_READS.split(), proposals.READS),
    **dict.fromkeys(_NAVIGATES.split(), proposals.NAVIGATES),
    **dict.fromkeys(_WRITES.split(), proposals.WRITES),
    **dict.fromkeys(_HOUSEKEEPING.split(), proposals.HOUSEKEEPING),
}
_NO_STEP = _STRUCTURE | _LOGGING | _DATA
_FILLS_IN = word_set("Check SelectItem SetText SetValue TypeInto TypeSecureText")
_CLICKS = word_set("Click ClickImage ClickOCRText ClickText")
_SUBMITTING_KEY = re.compile(r"\[k\((enter|f\d+)\)\]|\[d\((ctrl|alt)\)\]", re.IGNORECASE)
_ACTIONS = {"TypeInto": "type", "SetValue": "set text"}


def _kind(element: Element) -> str:
    """The newer packages put an N before a classic activity's name, or an X after it."""
    return re.sub(r"^N(?=[A-Z][a-z])|(?<=[a-z])X$", "", element.tag)


def is_loop(element: Element) -> bool:
    return _kind(element) in _LOOPS


def action_of(element: Element) -> str:
    kind = _kind(element)
    return _ACTIONS.get(kind) or " ".join(proposals.words_of(kind))


def proposal_for(element: Element) -> Proposal | None:
    """None for structure, logging and the handling of data."""
    kind = _kind(element)
    if kind in _NO_STEP:
        return None
    if kind in _CLICKS:
        return proposals.by_label(element.get("DisplayName", ""))
    if kind in _FILLS_IN:
        submits = _SUBMITTING_KEY.search(element.get("Text", "") + "".join(element.itertext()))
        return proposals.MAY_WRITE if submits else proposals.FILLS_IN
    if kind in ("HttpClient", "OrchestratorHttpRequest"):
        return proposals.by_http_method(element.get("Method", ""))
    if kind == "ExecuteQuery":
        return proposals.by_sql(element.get("Sql", ""))
    if kind == "InvokeWorkflowFile":
        return proposals.UNREAD
    return _PROPOSALS.get(kind, proposals.MAY_WRITE)
