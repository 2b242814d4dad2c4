<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
 <!-- Machine-translated. Corrections from native speakers are welcome. -->
 <context>
  <name>Semseg</name>
  <message>
   <source>'{label}' has no effect on the method {method}.</source>
   <translation>“{label}”对方法 {method} 不起作用。</translation>
  </message>
  <message>
   <source>'{text}' is not a known coordinate system.</source>
   <translation>“{text}”不是已知的坐标系。</translation>
  </message>
  <message>
   <source>'{text}' is not a list of class rules such as 3,4=5; 64=1.</source>
   <translation>“{text}”不是形如 3,4=5; 64=1 的类别规则列表。</translation>
  </message>
  <message>
   <source>'{word}' is not a class code from 0 to 255, or a range such as 3-5.</source>
   <translation>“{word}”既不是 0 到 255 的类别代码，也不是形如 3-5 的范围。</translation>
  </message>
  <message>
   <source>1 for steep, 2 for rolling and 3 for flat terrain.</source>
   <translation>陡坡用 1，起伏地形用 2，平地用 3。</translation>
  </message>
  <message>
   <source>1 if no check failed, otherwise 0</source>
   <translation>无未通过的检查项时为 1，否则为 0</translation>
  </message>
  <message>
   <source>1. Name the class</source>
   <translation>1. 为类别命名</translation>
  </message>
  <message>
   <source>2. Mark examples on the map</source>
   <translation>2. 在地图上标记样例</translation>
  </message>
  <message>
   <source>3. Apply it to the whole point cloud</source>
   <translation>3. 应用到整个点云</translation>
  </message>
  <message>
   <source>A GeoPackage with the layer 'water'.</source>
   <translation>包含图层“water”的 GeoPackage。</translation>
  </message>
  <message>
   <source>A GeoTIFF interpolated from the output's ground points.</source>
   <translation>由输出的地面点内插得到的 GeoTIFF。</translation>
  </message>
  <message>
   <source>A GeoTIFF of points per square metre, without noise.</source>
   <translation>每平方米点数的 GeoTIFF，不含噪声。</translation>
  </message>
  <message>
   <source>A GeoTIFF of the highest point in each cell.</source>
   <translation>每个像元内最高点的 GeoTIFF。</translation>
  </message>
  <message>
   <source>A LAS, LAZ or COPC file, a VPC, a folder of tiles, EPT, or COPC by URL.</source>
   <translation>LAS、LAZ 或 COPC 文件、VPC、图幅文件夹、EPT，或 COPC 的 URL。</translation>
  </message>
  <message>
   <source>A correction still changes ground points that are 1.5 m or more above the surrounding terrain. For training, ground, water, rail and road polygons also exclude the objects above them. Height limits and listed classes override this option.</source>
   <translation>修正时，高出周围地形 1.5 米及以上的地面点仍会被更改。用于训练时，地面、水体、铁路和道路多边形还会排除其上方的地物。高度限制和列出的类别优先于此选项。</translation>
  </message>
  <message>
   <source>A forest does not learn from partial labels: {count:,} points.</source>
   <translation>随机森林不使用部分标注进行学习：{count:,} 个点。</translation>
  </message>
  <message>
   <source>A ground-fcn model from Train network. It overrides the method.</source>
   <translation>由“训练神经网络”得到的 ground-fcn 模型。它优先于所选方法。</translation>
  </message>
  <message>
   <source>A network or a random forest; airborne and street are the bundled networks. Default: the one that suits the geometry of the points.</source>
   <translation>网络或随机森林；airborne 和 street 是内置网络。默认：适合点的几何特征的那一个。</translation>
  </message>
  <message>
   <source>A network, which may have added classes already. Default: the bundled airborne network.</source>
   <translation>一个神经网络，可以已含有添加的类别。默认：内置的机载网络。</translation>
  </message>
  <message>
   <source>A pit-free GeoTIFF of the height of vegetation.</source>
   <translation>植被高度的无凹坑 GeoTIFF。</translation>
  </message>
  <message>
   <source>A point has a value that is not a number.</source>
   <translation>某个点的值不是数字。</translation>
  </message>
  <message>
   <source>A point on each object, or a polygon around it.</source>
   <translation>每个对象上的一个点，或围绕它的多边形。</translation>
  </message>
  <message>
   <source>A raster of {columns:,} by {rows:,} cells is too large. Set an extent or a larger cell size.</source>
   <translation>{columns:,} × {rows:,} 像元的栅格过大。请指定范围或增大像元。</translation>
  </message>
  <message>
   <source>A scheduler needs Dask. Install the package 'distributed'.</source>
   <translation>使用调度器需要 Dask。请安装软件包“distributed”。</translation>
  </message>
  <message>
   <source>A second point cloud, shown above the section</source>
   <translation>显示在剖面上方的第二个点云</translation>
  </message>
  <message>
   <source>A tile crashed every Dask worker that processed it: {cause}</source>
   <translation>某个图幅使所有尝试处理它的 Dask 工作进程终止：{cause}</translation>
  </message>
  <message>
   <source>AHN</source>
   <translation>AHN</translation>
  </message>
  <message>
   <source>ASPRS</source>
   <translation>ASPRS</translation>
  </message>
  <message>
   <source>About the spacing of ground points.</source>
   <translation>约等于地面点的间距。</translation>
  </message>
  <message>
   <source>About {steps:,} steps in {time} on this device.</source>
   <translation>此设备在 {time} 内约可训练 {steps:,} 步。</translation>
  </message>
  <message>
   <source>About {time} for a square kilometre on this device.</source>
   <translation>此设备处理每平方千米约需 {time}。</translation>
  </message>
  <message>
   <source>Above a line</source>
   <translation>线以上</translation>
  </message>
  <message>
   <source>Accuracy metrics appear here after Evaluate or training.</source>
   <translation>运行“评估”或训练后，此处显示精度指标。</translation>
  </message>
  <message>
   <source>Action</source>
   <translation>操作</translation>
  </message>
  <message>
   <source>Add a class code…</source>
   <translation>添加类别代码…</translation>
  </message>
  <message>
   <source>Add a class from examples</source>
   <translation>根据样例添加类别</translation>
  </message>
  <message>
   <source>Add a point cloud to the project first.</source>
   <translation>请先向工程添加点云。</translation>
  </message>
  <message>
   <source>Add class</source>
   <translation>添加类别</translation>
  </message>
  <message>
   <source>Add confidence</source>
   <translation>添加置信度</translation>
  </message>
  <message>
   <source>Add entropy</source>
   <translation>添加熵</translation>
  </message>
  <message>
   <source>Add gate weights or certainty</source>
   <translation>添加门控权重或确定度</translation>
  </message>
  <message>
   <source>Add height above ground</source>
   <translation>添加离地高度</translation>
  </message>
  <message>
   <source>Add the standard rules between these schemes</source>
   <translation>添加这两个体系之间的标准规则</translation>
  </message>
  <message>
   <source>Add this code</source>
   <translation>添加此代码</translation>
  </message>
  <message>
   <source>Additional predictions</source>
   <translation>其他预测结果</translation>
  </message>
  <message>
   <source>Additional tiles</source>
   <translation>其他图幅</translation>
  </message>
  <message>
   <source>Adds geometric features of each point's neighbourhood as attributes.</source>
   <translation>将每个点邻域的几何特征添加为属性。</translation>
  </message>
  <message>
   <source>Adds one class to a network, from a few marked examples.</source>
   <translation>根据少量标记的样例，为神经网络添加一个类别。</translation>
  </message>
  <message>
   <source>Adds the attribute HeightAboveGround, in the vertical unit of the CRS, or replaces Z with it. The terrain comes from existing ground points, and from the automatic ground filter where there are none. The tool can also classify vegetation by height as low (3), medium (4) and high (5), and write a canopy height model (CHM).</source>
   <translation>添加属性 HeightAboveGround（使用坐标参照系的垂直单位），或用它替换 Z。地形来自现有地面点，没有地面点处则使用自动地面滤波。此工具还可按高度把植被分为低（3）、中（4）、高（5），并输出冠层高度模型（CHM）。</translation>
  </message>
  <message>
   <source>Adds the layer changes: new, demolished and changed buildings.</source>
   <translation>添加 changes 图层：新建、已拆除和已变更的建筑物。</translation>
  </message>
  <message>
   <source>Against the reference {name}.</source>
   <translation>对照参考点云 {name}。</translation>
  </message>
  <message>
   <source>All files (*.*)</source>
   <translation>所有文件 (*.*)</translation>
  </message>
  <message>
   <source>All points</source>
   <translation>所有点</translation>
  </message>
  <message>
   <source>An NVIDIA GPU is present but unused: {cause}</source>
   <translation>存在 NVIDIA GPU，但未使用：{cause}</translation>
  </message>
  <message>
   <source>An attribute from 0 (certain) to 1 (maximum uncertainty).</source>
   <translation>取值从 0（确定）到 1（完全不确定）的属性。</translation>
  </message>
  <message>
   <source>An attribute with the probability of each point's class.</source>
   <translation>记录每个点所属类别概率的属性。</translation>
  </message>
  <message>
   <source>An error is the ground TIN minus the surveyed elevation. VVA has no limit.</source>
   <translation>误差为地面 TIN 高程减去实测高程。VVA 没有限值。</translation>
  </message>
  <message>
   <source>Anisotropy</source>
   <translation>各向异性</translation>
  </message>
  <message>
   <source>Apple GPU</source>
   <translation>Apple GPU</translation>
  </message>
  <message>
   <source>Architecture</source>
   <translation>网络结构</translation>
  </message>
  <message>
   <source>Architecture preset</source>
   <translation>网络结构预设</translation>
  </message>
  <message>
   <source>Area (m²)</source>
   <translation>面积（m²）</translation>
  </message>
  <message>
   <source>Areas</source>
   <translation>区域数</translation>
  </message>
  <message>
   <source>As published</source>
   <translation>与论文一致</translation>
  </message>
  <message>
   <source>As published: 9 scales of 16</source>
   <translation>与论文一致：9 个尺度，各 16 个特征</translation>
  </message>
  <message>
   <source>Assesses the accuracy of a classification against reference labels.</source>
   <translation>对照参考标注评估分类精度。</translation>
  </message>
  <message>
   <source>Assign only the added classes</source>
   <translation>仅指定添加的类别</translation>
  </message>
  <message>
   <source>Assign the highlighted class</source>
   <translation>指定高亮的类别</translation>
  </message>
  <message>
   <source>Assign the highlighted class with every gesture</source>
   <translation>每次操作都指定高亮的类别</translation>
  </message>
  <message>
   <source>Assigns points the class of the polygon that contains them.</source>
   <translation>把点所在多边形的类别赋给该点。</translation>
  </message>
  <message>
   <source>At other scales it is two voxels.</source>
   <translation>在其他尺度上为两个体素。</translation>
  </message>
  <message>
   <source>Attributes with the scale weights of msg-transformer, or the certainty of ground-fcn.</source>
   <translation>显示 msg-transformer 所选尺度或 ground-fcn 确定程度的属性。</translation>
  </message>
  <message>
   <source>Augmentation</source>
   <translation>数据增强</translation>
  </message>
  <message>
   <source>Automatic</source>
   <translation>自动</translation>
  </message>
  <message>
   <source>Automatic (fastest available)</source>
   <translation>自动（可用的最快设备）</translation>
  </message>
  <message>
   <source>Bare earth</source>
   <translation>裸地</translation>
  </message>
  <message>
   <source>Base model</source>
   <translation>基础模型</translation>
  </message>
  <message>
   <source>Batch size</source>
   <translation>批大小</translation>
  </message>
  <message>
   <source>Below a line</source>
   <translation>线以下</translation>
  </message>
  <message>
   <source>Below the terrain.</source>
   <translation>位于地形以下。</translation>
  </message>
  <message>
   <source>Best for airborne data with few labels.</source>
   <translation>最适合标注较少的机载数据。</translation>
  </message>
  <message>
   <source>Best mean IoU: {score:.1%}, at epoch {epoch}</source>
   <translation>最佳平均 IoU：{score:.1%}，第 {epoch} 轮</translation>
  </message>
  <message>
   <source>Breaklines</source>
   <translation>断裂线</translation>
  </message>
  <message>
   <source>Bridge</source>
   <translation>桥梁</translation>
  </message>
  <message>
   <source>Bridge deck</source>
   <translation>桥面</translation>
  </message>
  <message>
   <source>Browse…</source>
   <translation>浏览…</translation>
  </message>
  <message>
   <source>Brush</source>
   <translation>画笔</translation>
  </message>
  <message>
   <source>Build an offline bundle for another computer</source>
   <translation>为另一台计算机创建离线安装包</translation>
  </message>
  <message>
   <source>Building</source>
   <translation>建筑物</translation>
  </message>
  <message>
   <source>Building COPC</source>
   <translation>正在构建 COPC</translation>
  </message>
  <message>
   <source>Building classes</source>
   <translation>建筑物类别</translation>
  </message>
  <message>
   <source>Buildings</source>
   <translation>建筑物</translation>
  </message>
  <message>
   <source>By default 40, or 50 as published.</source>
   <translation>默认 40，论文中为 50。</translation>
  </message>
  <message>
   <source>By the client's codes, such as 20=#ff8800.</source>
   <translation>按客户的代码给出，例如 20=#ff8800。</translation>
  </message>
  <message>
   <source>By the client's codes, such as 20=Roof.</source>
   <translation>按客户的代码给出，例如 20=屋顶。</translation>
  </message>
  <message>
   <source>CHM cell size</source>
   <translation>CHM 像元大小</translation>
  </message>
  <message>
   <source>COPC</source>
   <translation>COPC</translation>
  </message>
  <message>
   <source>COPC requires at least one point. Write LAZ instead of {path}.</source>
   <translation>COPC 至少需要一个点。请改为写入 LAZ，而不是 {path}。</translation>
  </message>
  <message>
   <source>CPU</source>
   <translation>CPU</translation>
  </message>
  <message>
   <source>CPU only</source>
   <translation>仅 CPU</translation>
  </message>
  <message>
   <source>CPU, without PyTorch</source>
   <translation>CPU，未安装 PyTorch</translation>
  </message>
  <message>
   <source>CRS for point clouds without one</source>
   <translation>用于缺少坐标参照系的点云的 CRS</translation>
  </message>
  <message>
   <source>CRS of the checkpoints</source>
   <translation>检查点的 CRS</translation>
  </message>
  <message>
   <source>CSF: cloth rigidness</source>
   <translation>CSF：布料刚度</translation>
  </message>
  <message>
   <source>CUDA cannot be used: {cause}</source>
   <translation>无法使用 CUDA：{cause}</translation>
  </message>
  <message>
   <source>Cancel</source>
   <translation>取消</translation>
  </message>
  <message>
   <source>Cancelled in the first epoch. The model after {count:,} steps is {path}.</source>
   <translation>已在第一轮中取消。训练 {count:,} 步后的模型为 {path}。</translation>
  </message>
  <message>
   <source>Cancelled. No unfinished file was kept.</source>
   <translation>已取消。未保留任何未完成的文件。</translation>
  </message>
  <message>
   <source>Cancelled. The best model so far is {path}. The same settings resume the run.</source>
   <translation>已取消。目前最好的模型为 {path}。使用相同设置可继续训练。</translation>
  </message>
  <message>
   <source>Cannot create the lock file {path}.</source>
   <translation>无法创建锁文件 {path}。</translation>
  </message>
  <message>
   <source>Cannot create {path}: {cause}. The path may be too long, or contain an invalid character.</source>
   <translation>无法创建 {path}：{cause}。路径可能过长，或包含无效字符。</translation>
  </message>
  <message>
   <source>Cannot download {url}: {cause}.</source>
   <translation>无法下载 {url}：{cause}。</translation>
  </message>
  <message>
   <source>Cannot reach the Dask scheduler {address}: {cause}</source>
   <translation>无法连接 Dask 调度器 {address}：{cause}</translation>
  </message>
  <message>
   <source>Cannot read {path} as GeoJSON: {cause}.</source>
   <translation>无法将 {path} 读取为 GeoJSON：{cause}。</translation>
  </message>
  <message>
   <source>Cannot read {path} as a virtual point cloud: {cause}.</source>
   <translation>无法将 {path} 读取为虚拟点云：{cause}。</translation>
  </message>
  <message>
   <source>Cannot read {path}: {cause}.</source>
   <translation>无法读取 {path}：{cause}。</translation>
  </message>
  <message>
   <source>Cannot write the image {path}.</source>
   <translation>无法写入图片 {path}。</translation>
  </message>
  <message>
   <source>Cannot write to {path}: {cause}.</source>
   <translation>无法写入 {path}：{cause}。</translation>
  </message>
  <message>
   <source>Canopy height model (CHM)</source>
   <translation>冠层高度模型（CHM）</translation>
  </message>
  <message>
   <source>Car</source>
   <translation>汽车</translation>
  </message>
  <message>
   <source>Carried through, not predicted</source>
   <translation>沿用输入，并非预测</translation>
  </message>
  <message>
   <source>Cell size</source>
   <translation>像元大小</translation>
  </message>
  <message>
   <source>Cells</source>
   <translation>像元数</translation>
  </message>
  <message>
   <source>Cells with a first return</source>
   <translation>含首次回波的像元</translation>
  </message>
  <message>
   <source>Chainage: {metres:.1f} m</source>
   <translation>里程：{metres:.1f} m</translation>
  </message>
  <message>
   <source>Changed</source>
   <translation>已变更</translation>
  </message>
  <message>
   <source>Changes</source>
   <translation>变化</translation>
  </message>
  <message>
   <source>Check</source>
   <translation>检查</translation>
  </message>
  <message>
   <source>Check quality</source>
   <translation>质量检查</translation>
  </message>
  <message>
   <source>Checked against the {specification}. Files: {files:,}. Points: {points:,}. Area: {area:,.3f} km².</source>
   <translation>依据 {specification} 检查。文件数：{files:,}。点数：{points:,}。面积：{area:,.3f} km²。</translation>
  </message>
  <message>
   <source>Checkpoint</source>
   <translation>检查点</translation>
  </message>
  <message>
   <source>Checkpoints</source>
   <translation>检查点</translation>
  </message>
  <message>
   <source>Checkpoints that are not enclosed by ground points, and not used: {count}.</source>
   <translation>未被地面点包围而未使用的检查点：{count}。</translation>
  </message>
  <message>
   <source>Checks a classified point cloud against the USGS Lidar Base Specification, and finds likely errors.</source>
   <translation>依据 USGS Lidar Base Specification 检查已分类点云，并查找可能的错误。</translation>
  </message>
  <message>
   <source>Choose a model file</source>
   <translation>选择模型文件</translation>
  </message>
  <message>
   <source>Choose a point cloud layer.</source>
   <translation>请选择一个点云图层。</translation>
  </message>
  <message>
   <source>Choose a preset file</source>
   <translation>选择预设文件</translation>
  </message>
  <message>
   <source>Choose an empty folder under Offline bundle.</source>
   <translation>请在“离线安装包”下选择一个空文件夹。</translation>
  </message>
  <message>
   <source>Civil structure</source>
   <translation>土木构筑物</translation>
  </message>
  <message>
   <source>Class</source>
   <translation>类别</translation>
  </message>
  <message>
   <source>Class 0 is unlabelled. Add 1 if it contains trees or buildings.</source>
   <translation>类别 0 表示未标注。若类别 1 含有树木或建筑物，请加上 1。</translation>
  </message>
  <message>
   <source>Class code</source>
   <translation>类别代码</translation>
  </message>
  <message>
   <source>Class codes</source>
   <translation>类别代码</translation>
  </message>
  <message>
   <source>Class colours</source>
   <translation>类别颜色</translation>
  </message>
  <message>
   <source>Class field</source>
   <translation>类别字段</translation>
  </message>
  <message>
   <source>Class name</source>
   <translation>类别名称</translation>
  </message>
  <message>
   <source>Class names</source>
   <translation>类别名称</translation>
  </message>
  <message>
   <source>Class scheme</source>
   <translation>分类体系</translation>
  </message>
  <message>
   <source>Class {code} has two different rules in '{text}'.</source>
   <translation>类别 {code} 在“{text}”中有两条不同的规则。</translation>
  </message>
  <message>
   <source>Class {code} is {name} in the base model. The examples extend it.</source>
   <translation>类别 {code} 在基础模型中是 {name}。样例将扩展该类别。</translation>
  </message>
  <message>
   <source>Class {code} is {name} in the base model. Those points become unclassified.</source>
   <translation>类别 {code} 在基础模型中是 {name}。这些点将变为未分类。</translation>
  </message>
  <message>
   <source>Class {code}, {name}, has another meaning than in the base model, so the terrain does not constrain it.</source>
   <translation>类别 {code}（{name}）的含义与基础模型不同，因此不受地形约束。</translation>
  </message>
  <message>
   <source>Class {code}, {name}, is delivered as {new_code}, {new_name}.</source>
   <translation>类别 {code}（{name}）交付为 {new_code}（{new_name}）。</translation>
  </message>
  <message>
   <source>Class {code}, {name}: IoU {iou:.1%}.</source>
   <translation>类别 {code}，{name}：IoU {iou:.1%}。</translation>
  </message>
  <message>
   <source>Class {code}, {name}: retained from the base model.</source>
   <translation>类别 {code}，{name}：沿用自基础模型。</translation>
  </message>
  <message>
   <source>Class {code}, {name}: {count:,} points.</source>
   <translation>类别 {code}，{name}：{count:,} 个点。</translation>
  </message>
  <message>
   <source>Class-balanced cross-entropy</source>
   <translation>类别平衡交叉熵</translation>
  </message>
  <message>
   <source>Classes</source>
   <translation>类别</translation>
  </message>
  <message>
   <source>Classified cloud</source>
   <translation>已分类点云</translation>
  </message>
  <message>
   <source>Classified point cloud</source>
   <translation>已分类点云</translation>
  </message>
  <message>
   <source>Classified point cloud with confidence</source>
   <translation>带置信度的已分类点云</translation>
  </message>
  <message>
   <source>Classifies a planar surface by region growing from seed points.</source>
   <translation>从种子点出发，通过区域生长对平面进行分类。</translation>
  </message>
  <message>
   <source>Classifies bare-earth points as ground, and the other editable points as unclassified. The automatic method has no parameters: it preserves ridges, cliff edges and embankments, and excludes low outliers, bridges and roofs up to 300 m wide. Use SMRF, CSF or PTD where a specification requires them. By default, ground is added only in areas without ground points.</source>
   <translation>将裸露地表点分类为地面，其余可更改的点设为未分类。自动方法没有参数：它保留山脊、陡崖边缘和堤坝，并排除低位离群点、桥梁以及宽度不超过 300 米的屋顶。技术规范有要求时，请使用 SMRF、CSF 或 PTD。默认仅在没有地面点的区域添加地面。</translation>
  </message>
  <message>
   <source>Classifies ground (bare earth) points.</source>
   <translation>对地面（裸露地表）点进行分类。</translation>
  </message>
  <message>
   <source>Classifies ground, vegetation and buildings with a deep neural network.</source>
   <translation>用深度神经网络对地面、植被和建筑物进行分类。</translation>
  </message>
  <message>
   <source>Classifies noise, ground, vegetation and buildings in one run.</source>
   <translation>一次运行即完成噪声、地面、植被和建筑物的分类。</translation>
  </message>
  <message>
   <source>Classifies outliers as low and high noise.</source>
   <translation>将离群点分类为低噪声和高噪声。</translation>
  </message>
  <message>
   <source>Classifies points with a random forest on geometric features.</source>
   <translation>基于几何特征，用随机森林对点进行分类。</translation>
  </message>
  <message>
   <source>Classify</source>
   <translation>分类</translation>
  </message>
  <message>
   <source>Classify ground</source>
   <translation>地面分类</translation>
  </message>
  <message>
   <source>Classify noise</source>
   <translation>噪声分类</translation>
  </message>
  <message>
   <source>Classify tile</source>
   <translation>图幅分类</translation>
  </message>
  <message>
   <source>Classify tile writes them next to the point cloud.</source>
   <translation>“图幅分类”会将它们写在点云旁边。</translation>
  </message>
  <message>
   <source>Classify with forest</source>
   <translation>用随机森林分类</translation>
  </message>
  <message>
   <source>Classify with network</source>
   <translation>用神经网络分类</translation>
  </message>
  <message>
   <source>Classifying the point cloud…</source>
   <translation>正在分类点云…</translation>
  </message>
  <message>
   <source>Click an object, or drag an outline around it. Right-click a mark to remove it.</source>
   <translation>单击对象，或拖动鼠标圈出它。右键单击标记可将其删除。</translation>
  </message>
  <message>
   <source>Click an orange cell to see those points on the map.</source>
   <translation>单击橙色单元格，可在地图上查看这些点。</translation>
  </message>
  <message>
   <source>Cloth simulation (CSF)</source>
   <translation>布料模拟（CSF）</translation>
  </message>
  <message>
   <source>Code</source>
   <translation>代码</translation>
  </message>
  <message>
   <source>Collecting diagnostics</source>
   <translation>正在收集诊断信息</translation>
  </message>
  <message>
   <source>Colour</source>
   <translation>颜色</translation>
  </message>
  <message>
   <source>Columns</source>
   <translation>列</translation>
  </message>
  <message>
   <source>Columns of the checkpoints</source>
   <translation>检查点的列</translation>
  </message>
  <message>
   <source>Columns: {names}.</source>
   <translation>列：{names}。</translation>
  </message>
  <message>
   <source>Compare</source>
   <translation>对比</translation>
  </message>
  <message>
   <source>Compared with the input in the report and the ranking.</source>
   <translation>在报告和排名中与输入进行比较。</translation>
  </message>
  <message>
   <source>Compiling and testing the engine</source>
   <translation>正在编译并测试引擎</translation>
  </message>
  <message>
   <source>Compute features</source>
   <translation>计算特征</translation>
  </message>
  <message>
   <source>Computes the confusion matrix and per-class accuracy. Points are matched by position, so the two point clouds may have different point orders, or be overlapping scans. Classes that a tool only copied from its input are not evaluated.</source>
   <translation>计算混淆矩阵和各类别精度。点按位置匹配，因此两个点云的点顺序可以不同，也可以是相互重叠的扫描。工具仅从输入复制的类别不参与评估。</translation>
  </message>
  <message>
   <source>Computes the height of each point above the ground.</source>
   <translation>计算每个点的离地高度。</translation>
  </message>
  <message>
   <source>Computing features</source>
   <translation>正在计算特征</translation>
  </message>
  <message>
   <source>Computing outputs</source>
   <translation>正在计算输出</translation>
  </message>
  <message>
   <source>Conductors</source>
   <translation>导线</translation>
  </message>
  <message>
   <source>Confidence {value:.0%}</source>
   <translation>置信度 {value:.0%}</translation>
  </message>
  <message>
   <source>Confusion</source>
   <translation>混淆</translation>
  </message>
  <message>
   <source>Confusion matrix</source>
   <translation>混淆矩阵</translation>
  </message>
  <message>
   <source>Constant</source>
   <translation>恒定</translation>
  </message>
  <message>
   <source>Contains class codes, or names such as Building. Default: the field 'class'.</source>
   <translation>存放代码或英文名称（如 Building）。默认为字段“class”。</translation>
  </message>
  <message>
   <source>Converts XYZ or CSV text, Semantic3D files and labelled PLY to LAZ.</source>
   <translation>将 XYZ 或 CSV 文本、Semantic3D 文件和带标签的 PLY 转换为 LAZ。</translation>
  </message>
  <message>
   <source>Coordinate reference system (CRS)</source>
   <translation>坐标参照系（CRS）</translation>
  </message>
  <message>
   <source>Coordinates</source>
   <translation>坐标</translation>
  </message>
  <message>
   <source>Coordinates are rounded to {step:g}.</source>
   <translation>坐标舍入到 {step:g}。</translation>
  </message>
  <message>
   <source>Copy diagnostics</source>
   <translation>复制诊断信息</translation>
  </message>
  <message>
   <source>Correct: other points are not changed</source>
   <translation>修正：其余点保持不变</translation>
  </message>
  <message>
   <source>Cosine</source>
   <translation>余弦</translation>
  </message>
  <message>
   <source>Cosine with warm restarts</source>
   <translation>带热重启的余弦</translation>
  </message>
  <message>
   <source>Counter-example</source>
   <translation>反例</translation>
  </message>
  <message>
   <source>Counter-examples</source>
   <translation>反例</translation>
  </message>
  <message>
   <source>Counting classes</source>
   <translation>正在统计类别</translation>
  </message>
  <message>
   <source>Create rasters</source>
   <translation>创建栅格</translation>
  </message>
  <message>
   <source>Create sample point cloud</source>
   <translation>创建示例点云</translation>
  </message>
  <message>
   <source>Create training labels: other points become class 0</source>
   <translation>生成训练标注：其余点设为类别 0</translation>
  </message>
  <message>
   <source>Creating the environment</source>
   <translation>正在创建环境</translation>
  </message>
  <message>
   <source>Cropping extent</source>
   <translation>裁剪范围</translation>
  </message>
  <message>
   <source>Crops per training step. The default depends on the architecture. A GPU is used better by 16 or more.</source>
   <translation>每个训练步的裁剪块数。默认值取决于架构。取 16 或更大可更充分地利用 GPU。</translation>
  </message>
  <message>
   <source>Cross-entropy</source>
   <translation>交叉熵</translation>
  </message>
  <message>
   <source>Cross-section</source>
   <translation>剖面</translation>
  </message>
  <message>
   <source>Crowns</source>
   <translation>树冠</translation>
  </message>
  <message>
   <source>Ctrl and a number key binds that key to the highlighted class.</source>
   <translation>按 Ctrl 和数字键可将该键绑定到高亮的类别。</translation>
  </message>
  <message>
   <source>Cylinder radius at scale 0</source>
   <translation>尺度 0 的圆柱半径</translation>
  </message>
  <message>
   <source>DALES</source>
   <translation>DALES</translation>
  </message>
  <message>
   <source>DTM cell size</source>
   <translation>DTM 像元大小</translation>
  </message>
  <message>
   <source>Dask scheduler</source>
   <translation>Dask 调度器</translation>
  </message>
  <message>
   <source>Data void</source>
   <translation>数据空洞</translation>
  </message>
  <message>
   <source>Data voids</source>
   <translation>数据空洞</translation>
  </message>
  <message>
   <source>Data voids cover {area:,.0f} m². Acceptable voids, on water, on roofs or in building shadows: {count:,}.</source>
   <translation>数据空洞面积为 {area:,.0f} m²。位于水面、屋顶或建筑物阴影中的可接受空洞：{count:,}。</translation>
  </message>
  <message>
   <source>DeepNet (occupancy grids)</source>
   <translation>DeepNet（占据栅格）</translation>
  </message>
  <message>
   <source>Default: derived from the point spacing.</source>
   <translation>默认根据点间距确定。</translation>
  </message>
  <message>
   <source>Default: held-out squares of the input.</source>
   <translation>若不指定，则用输入中留出的方格进行验证。</translation>
  </message>
  <message>
   <source>Default: that of the delivery preset, or else 1 m.</source>
   <translation>默认：交付预设中的值，否则为 1 m。</translation>
  </message>
  <message>
   <source>Default: that of the input.</source>
   <translation>默认：与输入相同。</translation>
  </message>
  <message>
   <source>Default: that of the point cloud. Elevations must have the point cloud's vertical datum.</source>
   <translation>默认与点云相同。高程必须采用点云的高程基准。</translation>
  </message>
  <message>
   <source>Default: the bundled airborne network. For a mobile or terrestrial scan, choose street.</source>
   <translation>默认：内置机载网络。对于移动或地面扫描，请选择 street。</translation>
  </message>
  <message>
   <source>Default: the bundled airborne random forest.</source>
   <translation>若不指定，则使用内置的机载随机森林。</translation>
  </message>
  <message>
   <source>Default: your preset directory, where Classify tile finds it by name.</source>
   <translation>默认：您的预设目录，“图幅分类”按名称在其中查找。</translation>
  </message>
  <message>
   <source>Defines the class codes for unclassified, ground and noise points.</source>
   <translation>指明哪些代码表示未分类、地面和噪声。</translation>
  </message>
  <message>
   <source>Delivered classes</source>
   <translation>交付的类别</translation>
  </message>
  <message>
   <source>Delivery preset</source>
   <translation>交付预设</translation>
  </message>
  <message>
   <source>Demolished</source>
   <translation>已拆除</translation>
  </message>
  <message>
   <source>Density and flight lines</source>
   <translation>密度与航带</translation>
  </message>
  <message>
   <source>Depth below the highest</source>
   <translation>低于最高点的深度</translation>
  </message>
  <message>
   <source>Depth {depth}, leaves of {leaf}: mean IoU {score:.1%}.</source>
   <translation>深度 {depth}，叶大小 {leaf}：平均 IoU {score:.1%}。</translation>
  </message>
  <message>
   <source>Device</source>
   <translation>设备</translation>
  </message>
  <message>
   <source>Device: {device}.</source>
   <translation>设备：{device}。</translation>
  </message>
  <message>
   <source>Dice</source>
   <translation>Dice</translation>
  </message>
  <message>
   <source>Dice and cross-entropy</source>
   <translation>Dice 与交叉熵</translation>
  </message>
  <message>
   <source>Digital surface model (DSM)</source>
   <translation>数字表面模型（DSM）</translation>
  </message>
  <message>
   <source>Digital terrain model (DTM)</source>
   <translation>数字地形模型（DTM）</translation>
  </message>
  <message>
   <source>Distances are measured in {crs}.</source>
   <translation>距离在 {crs} 中量测。</translation>
  </message>
  <message>
   <source>Do not flatten water</source>
   <translation>不置平水面</translation>
  </message>
  <message>
   <source>Do not install</source>
   <translation>不安装</translation>
  </message>
  <message>
   <source>Download: about {download:.1f} GB. On disk: about {disk:.1f} GB. Free: {free:.1f} GB.</source>
   <translation>下载量：约 {download:.1f} GB。占用磁盘：约 {disk:.1f} GB。可用空间：{free:.1f} GB。</translation>
  </message>
  <message>
   <source>Drag a line on the map.</source>
   <translation>请在地图上拖出一条线。</translation>
  </message>
  <message>
   <source>Draw a section on the map</source>
   <translation>在地图上绘制剖面</translation>
  </message>
  <message>
   <source>Each rule of `table` must have one target class, such as 3,4=5.</source>
   <translation>`table` 的每条规则只能有一个目标类别，例如 3,4=5。</translation>
  </message>
  <message>
   <source>Each scale must be 0, or at least 0.01 m.</source>
   <translation>尺度必须为 0，或不小于 0.01 米。</translation>
  </message>
  <message>
   <source>Early stopping patience in epochs</source>
   <translation>早停耐心值（轮数）</translation>
  </message>
  <message>
   <source>Edit point cloud</source>
   <translation>编辑点云</translation>
  </message>
  <message>
   <source>Eigenentropy</source>
   <translation>特征熵</translation>
  </message>
  <message>
   <source>Encroachments</source>
   <translation>树障</translation>
  </message>
  <message>
   <source>Ensemble of three</source>
   <translation>三模型集成</translation>
  </message>
  <message>
   <source>Epoch</source>
   <translation>轮次</translation>
  </message>
  <message>
   <source>Epoch {epoch}: loss {loss:.4f}, mean IoU {score:.1%}.</source>
   <translation>第 {epoch} 轮：损失 {loss:.4f}，平均 IoU {score:.1%}。</translation>
  </message>
  <message>
   <source>Epochs</source>
   <translation>轮数</translation>
  </message>
  <message>
   <source>Error (m)</source>
   <translation>误差（m）</translation>
  </message>
  <message>
   <source>Evaluate</source>
   <translation>评估</translation>
  </message>
  <message>
   <source>Evaluated points</source>
   <translation>参与评分的点数</translation>
  </message>
  <message>
   <source>Evaluation of {name}</source>
   <translation>{name} 的评估</translation>
  </message>
  <message>
   <source>Every copy of {path} is in use.</source>
   <translation>{path} 的所有副本都在使用中。</translation>
  </message>
  <message>
   <source>Every gesture assigns {name}. A number key changes the class.</source>
   <translation>每次操作都会指定 {name}。按数字键可更改类别。</translation>
  </message>
  <message>
   <source>Every point cloud in the folder is processed with the input.</source>
   <translation>文件夹中的每个点云都与输入一起处理。</translation>
  </message>
  <message>
   <source>Example</source>
   <translation>样例</translation>
  </message>
  <message>
   <source>Examples</source>
   <translation>样例</translation>
  </message>
  <message>
   <source>Examples used</source>
   <translation>使用的样例数</translation>
  </message>
  <message>
   <source>Examples: {examples}. Counter-examples: {counterexamples}.</source>
   <translation>样例：{examples}。反例：{counterexamples}。</translation>
  </message>
  <message>
   <source>Exclude the ground under trees and roofs</source>
   <translation>排除树木和屋顶下的地面</translation>
  </message>
  <message>
   <source>Excluded: {count:,} withheld points in {name}.</source>
   <translation>已排除：{name} 中的 {count:,} 个保留（withheld）点。</translation>
  </message>
  <message>
   <source>Existing footprints</source>
   <translation>现有建筑物轮廓</translation>
  </message>
  <message>
   <source>Export as PNG</source>
   <translation>导出为 PNG</translation>
  </message>
  <message>
   <source>Export point cloud</source>
   <translation>导出点云</translation>
  </message>
  <message>
   <source>Exported point cloud</source>
   <translation>导出的点云</translation>
  </message>
  <message>
   <source>Exports a point cloud to CSV, XYZ, labelled PLY or Semantic3D files.</source>
   <translation>将点云写为 CSV、XYZ、带标签的 PLY 或 Semantic3D 文件。</translation>
  </message>
  <message>
   <source>Extract buildings</source>
   <translation>提取建筑物</translation>
  </message>
  <message>
   <source>Extract power lines</source>
   <translation>提取电力线</translation>
  </message>
  <message>
   <source>Extract trees</source>
   <translation>提取单木</translation>
  </message>
  <message>
   <source>Extract water</source>
   <translation>提取水体</translation>
  </message>
  <message>
   <source>Extracts conductors, towers and encroaching vegetation from a classified cloud.</source>
   <translation>从已分类的点云中提取导线、杆塔和侵入的植被。</translation>
  </message>
  <message>
   <source>Extracts regularized building footprints from a classified cloud.</source>
   <translation>从已分类的点云中提取规则化的建筑物轮廓。</translation>
  </message>
  <message>
   <source>Extracts the points along a line, with their distance, elevation and class.</source>
   <translation>列出沿线的点及其距离、高程和类别。</translation>
  </message>
  <message>
   <source>Extracts tree tops and crowns from a classified cloud.</source>
   <translation>从已分类的点云中提取树顶和树冠。</translation>
  </message>
  <message>
   <source>F1</source>
   <translation>F1</translation>
  </message>
  <message>
   <source>Fail</source>
   <translation>未通过</translation>
  </message>
  <message>
   <source>Failed checks</source>
   <translation>未通过的检查项</translation>
  </message>
  <message>
   <source>Failed: {label}: {value} (limit: {limit}).</source>
   <translation>未通过：{label}：{value}（限值：{limit}）。</translation>
  </message>
  <message>
   <source>Fails {level}: {count} of {total} checks failed.</source>
   <translation>未达到 {level}：{total} 项检查中有 {count} 项未通过。</translation>
  </message>
  <message>
   <source>Feature importance</source>
   <translation>特征重要性</translation>
  </message>
  <message>
   <source>Features</source>
   <translation>特征</translation>
  </message>
  <message>
   <source>Fence</source>
   <translation>围栏</translation>
  </message>
  <message>
   <source>Fetching {name}</source>
   <translation>正在获取 {name}</translation>
  </message>
  <message>
   <source>Few points can be changed: {count:,} of {total:,} points are classified already, and existing classes and ground are kept. To reclassify everything, set 'Points to change' to 'All points' (--change all).</source>
   <translation>可更改的点很少：{total:,} 个点中已有 {count:,} 个已分类，现有类别和地面会被保留。若要全部重新分类，请将“要更改的点”设为“所有点”（--change all）。</translation>
  </message>
  <message>
   <source>Files that are not LAS 1.4</source>
   <translation>不是 LAS 1.4 的文件</translation>
  </message>
  <message>
   <source>Files whose header bounds differ from the points</source>
   <translation>文件头范围与点不符的文件</translation>
  </message>
  <message>
   <source>Files whose header return counts differ from the points</source>
   <translation>文件头回波计数与点不符的文件</translation>
  </message>
  <message>
   <source>Files without a CRS in WKT</source>
   <translation>没有 WKT 格式 CRS 的文件</translation>
  </message>
  <message>
   <source>Files without a vertical CRS</source>
   <translation>没有垂直 CRS 的文件</translation>
  </message>
  <message>
   <source>Files without adjusted GPS time</source>
   <translation>未使用调整 GPS 时间的文件</translation>
  </message>
  <message>
   <source>Files without point format 6 to 10</source>
   <translation>点格式不是 6 至 10 的文件</translation>
  </message>
  <message>
   <source>Files, VPCs or folders with correct classes.</source>
   <translation>类别正确的文件、VPC 或文件夹。</translation>
  </message>
  <message>
   <source>Find low-confidence areas</source>
   <translation>查找低置信度区域</translation>
  </message>
  <message>
   <source>Finding misclassified points</source>
   <translation>正在查找错分点</translation>
  </message>
  <message>
   <source>Finding the terrain</source>
   <translation>正在求取地形</translation>
  </message>
  <message>
   <source>Findings</source>
   <translation>发现的问题</translation>
  </message>
  <message>
   <source>Findings, low-confidence areas, or lines to step along</source>
   <translation>检查发现、低置信度区域或要沿其步进的线</translation>
  </message>
  <message>
   <source>First model</source>
   <translation>第一个模型</translation>
  </message>
  <message>
   <source>First moment, first axis</source>
   <translation>一阶矩，第一轴</translation>
  </message>
  <message>
   <source>First moment, second axis</source>
   <translation>一阶矩，第二轴</translation>
  </message>
  <message>
   <source>First returns per m²</source>
   <translation>每平方米首次回波数</translation>
  </message>
  <message>
   <source>Fitting trees</source>
   <translation>正在拟合决策树</translation>
  </message>
  <message>
   <source>Five-fold cross-validation; takes three times as long.</source>
   <translation>五折交叉验证；耗时为三倍。</translation>
  </message>
  <message>
   <source>Floating building</source>
   <translation>悬空建筑物</translation>
  </message>
  <message>
   <source>Focal</source>
   <translation>Focal</translation>
  </message>
  <message>
   <source>Focal and Dice</source>
   <translation>Focal 与 Dice</translation>
  </message>
  <message>
   <source>Folder of additional tiles</source>
   <translation>其他图幅所在文件夹</translation>
  </message>
  <message>
   <source>For a classified point cloud and a model from Add class. All other points keep their class.</source>
   <translation>用于已分类的点云和由“添加类别”生成的模型。其他所有点保持原类别。</translation>
  </message>
  <message>
   <source>For a model that must work on data from other sensors.</source>
   <translation>用于需要处理其他传感器数据的模型。</translation>
  </message>
  <message>
   <source>For airborne data, the bundled network needs no training and no GPU. For custom classes, select a model from Train network. Multiple models are combined as an ensemble.</source>
   <translation>对于机载数据，内置网络无需训练，也无需 GPU。如需自定义类别，请选择“训练神经网络”得到的模型。多个模型会组成集成模型。</translation>
  </message>
  <message>
   <source>For example: {rules}</source>
   <translation>例如：{rules}</translation>
  </message>
  <message>
   <source>For points that are not in both point clouds.</source>
   <translation>用于并非同时存在于两个点云中的点。</translation>
  </message>
  <message>
   <source>For polygons without a class, such as 6 for building footprints.</source>
   <translation>用于没有类别的多边形，例如建筑物轮廓用 6。</translation>
  </message>
  <message>
   <source>For reproducing the ablation studies of the papers.</source>
   <translation>用于复现论文中的消融实验。</translation>
  </message>
  <message>
   <source>For the legend, such as 64=Solar panel; 65=Fence.</source>
   <translation>用于图例，例如 64=太阳能板; 65=围栏。</translation>
  </message>
  <message>
   <source>For the legend.</source>
   <translation>用于图例。</translation>
  </message>
  <message>
   <source>From</source>
   <translation>来源</translation>
  </message>
  <message>
   <source>From 1 to 30, on one surface.</source>
   <translation>1 到 30 个，位于同一表面。</translation>
  </message>
  <message>
   <source>From ASPRS codes to the client's, such as 3,4=5; 6=20.</source>
   <translation>从 ASPRS 代码到客户的代码，例如 3,4=5; 6=20。</translation>
  </message>
  <message>
   <source>Full precision</source>
   <translation>全精度</translation>
  </message>
  <message>
   <source>GPU if available</source>
   <translation>GPU（如可用）</translation>
  </message>
  <message>
   <source>Generates a synthetic, labelled airborne point cloud for trying the other tools.</source>
   <translation>生成带标注的机载场景，用于试用其他工具。</translation>
  </message>
  <message>
   <source>Generating the scene</source>
   <translation>正在生成场景</translation>
  </message>
  <message>
   <source>Give one weight for each of the {count} models, not all zero.</source>
   <translation>请为 {count} 个模型各给出一个权重，且不能全为零。</translation>
  </message>
  <message>
   <source>Grid search for tree depth and leaf size</source>
   <translation>网格搜索树深度和叶大小</translation>
  </message>
  <message>
   <source>Ground</source>
   <translation>地面</translation>
  </message>
  <message>
   <source>Ground FCN (ground only)</source>
   <translation>地面 FCN（仅地面）</translation>
  </message>
  <message>
   <source>Ground network</source>
   <translation>地面网络</translation>
  </message>
  <message>
   <source>Ground on a roof</source>
   <translation>屋顶上的地面点</translation>
  </message>
  <message>
   <source>Ground pit</source>
   <translation>地面凹坑</translation>
  </message>
  <message>
   <source>Ground points</source>
   <translation>地面点</translation>
  </message>
  <message>
   <source>Ground spike</source>
   <translation>地面尖刺</translation>
  </message>
  <message>
   <source>Ground-aware attention</source>
   <translation>地面感知注意力</translation>
  </message>
  <message>
   <source>Ground: total error</source>
   <translation>地面：总误差</translation>
  </message>
  <message>
   <source>Ground: type I error</source>
   <translation>地面：I 类误差</translation>
  </message>
  <message>
   <source>Ground: type II error</source>
   <translation>地面：II 类误差</translation>
  </message>
  <message>
   <source>Grow plane</source>
   <translation>平面生长</translation>
  </message>
  <message>
   <source>Hard scape</source>
   <translation>硬质景观</translation>
  </message>
  <message>
   <source>Hardware</source>
   <translation>硬件</translation>
  </message>
  <message>
   <source>Headers and CRS</source>
   <translation>文件头与 CRS</translation>
  </message>
  <message>
   <source>Height above ground</source>
   <translation>离地高度</translation>
  </message>
  <message>
   <source>Height above the lowest</source>
   <translation>高于最低点的高度</translation>
  </message>
  <message>
   <source>Height difference (m)</source>
   <translation>高差（m）</translation>
  </message>
  <message>
   <source>Height range</source>
   <translation>高差</translation>
  </message>
  <message>
   <source>High noise</source>
   <translation>高噪声</translation>
  </message>
  <message>
   <source>High vegetation</source>
   <translation>高植被</translation>
  </message>
  <message>
   <source>Hillshade on the map</source>
   <translation>在地图上显示山体阴影</translation>
  </message>
  <message>
   <source>If empty, those of the class scheme.</source>
   <translation>留空则使用分类体系中的类别。</translation>
  </message>
  <message>
   <source>If the file has no usable header. Such as: name y x z cover.</source>
   <translation>用于文件没有可用表头的情况。例如：name y x z cover。</translation>
  </message>
  <message>
   <source>If the header is missing or unknown, such as: x y z skip class.</source>
   <translation>表头缺失或无法识别时使用，例如：x y z skip class。</translation>
  </message>
  <message>
   <source>Ignore classes</source>
   <translation>忽略类别</translation>
  </message>
  <message>
   <source>Ignore intensity and colour</source>
   <translation>忽略强度和颜色</translation>
  </message>
  <message>
   <source>Ignored ground</source>
   <translation>忽略的地面</translation>
  </message>
  <message>
   <source>Ignored: {count:,} points in classes {codes}.</source>
   <translation>已忽略：类别 {codes} 中的 {count:,} 个点。</translation>
  </message>
  <message>
   <source>Image baseline (colour only)</source>
   <translation>图像基线（仅颜色）</translation>
  </message>
  <message>
   <source>Import point cloud</source>
   <translation>导入点云</translation>
  </message>
  <message>
   <source>Imported point cloud</source>
   <translation>导入的点云</translation>
  </message>
  <message>
   <source>In degrees.</source>
   <translation>单位为度。</translation>
  </message>
  <message>
   <source>In ignored classes</source>
   <translation>属于被忽略的类别</translation>
  </message>
  <message>
   <source>In metres.</source>
   <translation>单位为米。</translation>
  </message>
  <message>
   <source>In the minimum scheme</source>
   <translation>属于最低分类方案</translation>
  </message>
  <message>
   <source>In the other direction: each reference point against its nearest prediction</source>
   <translation>反向比较：每个参考点对照最近的预测点</translation>
  </message>
  <message>
   <source>Includes the point itself.</source>
   <translation>包含该点自身。</translation>
  </message>
  <message>
   <source>Increased automatically where the point density is low.</source>
   <translation>在点稀疏处会自动加大。</translation>
  </message>
  <message>
   <source>Indexing {name}</source>
   <translation>正在为 {name} 建立索引</translation>
  </message>
  <message>
   <source>Install Dask, to distribute surveys over several machines</source>
   <translation>添加 Dask，以便在多台机器上处理测区</translation>
  </message>
  <message>
   <source>Install or repair</source>
   <translation>安装或修复</translation>
  </message>
  <message>
   <source>Installing packages</source>
   <translation>正在安装软件包</translation>
  </message>
  <message>
   <source>Installs the engine that the other tools need.</source>
   <translation>安装其他工具所需的引擎。</translation>
  </message>
  <message>
   <source>Instead of adding an attribute.</source>
   <translation>而不是添加属性。</translation>
  </message>
  <message>
   <source>Instead of minutes. On the CPU, the same seed then gives the same model.</source>
   <translation>代替分钟数。此时在 CPU 上，相同的随机种子会得到相同的模型。</translation>
  </message>
  <message>
   <source>Intensity</source>
   <translation>强度</translation>
  </message>
  <message>
   <source>Internal error in Semseg. Please report this:
{trace}</source>
   <translation>Semseg 内部错误。请报告此问题：
{trace}</translation>
  </message>
  <message>
   <source>Interpolate water like ground, without hydro-flattening.</source>
   <translation>像地面一样对水面插值，不进行水面置平。</translation>
  </message>
  <message>
   <source>IoU</source>
   <translation>IoU</translation>
  </message>
  <message>
   <source>IoU (%)</source>
   <translation>IoU（%）</translation>
  </message>
  <message>
   <source>It did not finish within {seconds:.0f} s.</source>
   <translation>未在 {seconds:.0f} 秒内完成。</translation>
  </message>
  <message>
   <source>It is needed to train networks, to add a class and to use a GPU. The bundled models classify without it. Without a suitable GPU, the first option installs the CPU build. On Linux, that build needs PyTorch's own package index; where that is blocked, Set up installs the GPU build.</source>
   <translation>训练网络、添加类别和使用 GPU 时需要它。内置模型无需它即可分类。没有合适的 GPU 时，第一个选项安装 CPU 版本。在 Linux 上，该版本需要 PyTorch 自己的软件包索引；若无法访问，则安装 GPU 版本。</translation>
  </message>
  <message>
   <source>It needs no reference. It checks density, voids, offsets between flight lines, classes, headers and CRS, and vertical accuracy if you have checkpoints. It also lists ground spikes and pits, ground on roofs, floating buildings and unflagged noise. Step through the findings, and correct them, in Edit point cloud.</source>
   <translation>无需参考数据。检查密度、空洞、航带间偏差、类别、文件头和 CRS；提供检查点时还检查高程精度。同时列出地面尖刺和凹坑、屋顶上的地面点、悬空建筑物以及未标记的噪声。请在点云编辑器中逐项查看并修正。</translation>
  </message>
  <message>
   <source>Its architecture is used.</source>
   <translation>将使用其网络结构。</translation>
  </message>
  <message>
   <source>Its classes equal those of the CPU on only {agreement:.1%} of points.</source>
   <translation>仅 {agreement:.1%} 的点的类别与 CPU 的结果一致。</translation>
  </message>
  <message>
   <source>KPConv</source>
   <translation>KPConv</translation>
  </message>
  <message>
   <source>Kappa</source>
   <translation>Kappa</translation>
  </message>
  <message>
   <source>Keep existing ground</source>
   <translation>保留已有地面</translation>
  </message>
  <message>
   <source>Keep for later</source>
   <translation>留待以后</translation>
  </message>
  <message>
   <source>Kept {count:,} ground points inside the polygons, because they lie on the surrounding terrain. To change them too, list their classes in `classes`, or turn off `spare_ground`.</source>
   <translation>多边形内有 {count:,} 个地面点位于周围地形上，因此予以保留。若也要更改它们，请在 `classes` 中列出其类别，或关闭 `spare_ground`。</translation>
  </message>
  <message>
   <source>Key</source>
   <translation>按键</translation>
  </message>
  <message>
   <source>LAS</source>
   <translation>LAS</translation>
  </message>
  <message>
   <source>LAS 1.2</source>
   <translation>LAS 1.2</translation>
  </message>
  <message>
   <source>LAS 1.2 cannot hold waveforms, or records over 64 KB. Use a preset with LAS 1.4.</source>
   <translation>LAS 1.2 无法存储波形或超过 64 KB 的记录。请使用 LAS 1.4 的预设。</translation>
  </message>
  <message>
   <source>LAS 1.2 has no near infrared, scanner channel or overlap flag, and its scan angles are whole degrees.</source>
   <translation>LAS 1.2 没有近红外、扫描仪通道和重叠标志，且扫描角为整数度。</translation>
  </message>
  <message>
   <source>LAS 1.2 holds class codes up to 31, and the output has class {code}.</source>
   <translation>LAS 1.2 的类别代码最大为 31，而输出含有类别 {code}。</translation>
  </message>
  <message>
   <source>LAS 1.2 holds up to {maximum} returns per pulse, and the point cloud has more. Use a preset with LAS 1.4.</source>
   <translation>LAS 1.2 每个脉冲最多存储 {maximum} 个回波，而该点云更多。请使用 LAS 1.4 的预设。</translation>
  </message>
  <message>
   <source>LAS 1.4</source>
   <translation>LAS 1.4</translation>
  </message>
  <message>
   <source>LAS has no negative intensities, so {shift} is added to all.</source>
   <translation>LAS 不支持负强度，因此所有强度都加上 {shift}。</translation>
  </message>
  <message>
   <source>LAS leaves 64 to 255 to users.</source>
   <translation>LAS 将 64 至 255 留给用户使用。</translation>
  </message>
  <message>
   <source>LAS supports at most 341 attributes, but the output needs {count}.</source>
   <translation>LAS 文件最多容纳 341 个属性，而此文件需要 {count} 个。</translation>
  </message>
  <message>
   <source>LAS version</source>
   <translation>LAS 版本</translation>
  </message>
  <message>
   <source>LAZ</source>
   <translation>LAZ</translation>
  </message>
  <message>
   <source>Label</source>
   <translation>标注</translation>
  </message>
  <message>
   <source>Label from polygons</source>
   <translation>按多边形标注</translation>
  </message>
  <message>
   <source>Labelled point cloud</source>
   <translation>已标注点云</translation>
  </message>
  <message>
   <source>Labelled point clouds</source>
   <translation>已标注点云</translation>
  </message>
  <message>
   <source>Labelled points</source>
   <translation>已标注点数</translation>
  </message>
  <message>
   <source>Labelled test point cloud</source>
   <translation>已标注的测试点云</translation>
  </message>
  <message>
   <source>Labelling points</source>
   <translation>正在标注点</translation>
  </message>
  <message>
   <source>Labels</source>
   <translation>标注</translation>
  </message>
  <message>
   <source>Labels file</source>
   <translation>标签文件</translation>
  </message>
  <message>
   <source>Land cover</source>
   <translation>地表覆盖</translation>
  </message>
  <message>
   <source>Lasso</source>
   <translation>套索</translation>
  </message>
  <message>
   <source>Layer</source>
   <translation>图层</translation>
  </message>
  <message>
   <source>Learning curves, by epoch</source>
   <translation>各轮学习曲线</translation>
  </message>
  <message>
   <source>Learning rate</source>
   <translation>学习率</translation>
  </message>
  <message>
   <source>Learning-rate schedule</source>
   <translation>学习率调度</translation>
  </message>
  <message>
   <source>Lidar HD</source>
   <translation>Lidar HD</translation>
  </message>
  <message>
   <source>Light: for the same survey</source>
   <translation>轻度：用于同一测区</translation>
  </message>
  <message>
   <source>Likely misclassification is listed for review, and does not affect the result.</source>
   <translation>可能的错误分类仅供复核，不影响结论。</translation>
  </message>
  <message>
   <source>Likely misclassifications</source>
   <translation>可能的错误分类</translation>
  </message>
  <message>
   <source>Limit for {level}</source>
   <translation>{level} 限值</translation>
  </message>
  <message>
   <source>Line</source>
   <translation>线</translation>
  </message>
  <message>
   <source>Line {number:,} of {path} has '{value}' in the column {name}, which is not a number.</source>
   <translation>{path} 第 {number:,} 行的 {name} 列为“{value}”，不是数字。</translation>
  </message>
  <message>
   <source>Linearity</source>
   <translation>线性度</translation>
  </message>
  <message>
   <source>Lines or polygons with Z, in the cloud's vertical unit. The DTM passes through them, and spans each polygon from its outline.</source>
   <translation>带 Z 值的线或多边形，使用点云的垂直单位。DTM 经过这些线，多边形内部由其轮廓插值得到。</translation>
  </message>
  <message>
   <source>Linux</source>
   <translation>Linux</translation>
  </message>
  <message>
   <source>Linux on ARM64</source>
   <translation>Linux（ARM64）</translation>
  </message>
  <message>
   <source>Listed classes</source>
   <translation>列出的类别</translation>
  </message>
  <message>
   <source>Loss</source>
   <translation>损失函数</translation>
  </message>
  <message>
   <source>Loss and mean IoU appear here while a network trains.</source>
   <translation>训练神经网络时，此处显示损失和平均 IoU。</translation>
  </message>
  <message>
   <source>Lost every Dask worker, and none connected within {timeout:g} s. Start the workers and run the job again.</source>
   <translation>所有 Dask 工作进程均已断开，且 {timeout:g} 秒内没有新的连接。请启动工作进程后重新运行。</translation>
  </message>
  <message>
   <source>Lost the Dask scheduler {address}. Run the job again.</source>
   <translation>与 Dask 调度器 {address} 的连接已断开。请重新运行该任务。</translation>
  </message>
  <message>
   <source>Low noise</source>
   <translation>低噪声</translation>
  </message>
  <message>
   <source>Low vegetation</source>
   <translation>低植被</translation>
  </message>
  <message>
   <source>Low-confidence areas</source>
   <translation>低置信度区域</translation>
  </message>
  <message>
   <source>Makes one polygon for each water body of a classified cloud. It includes the areas where the water returned no points, and continues under trees and bridges. The cloud needs ground and water points, which Classify tile assigns.</source>
   <translation>为已分类点云中的每个水体生成一个多边形。它包含水面没有回波点的区域，并在树木和桥梁下方延续。点云需要地面点和水体点，可由“图幅分类”赋予。</translation>
  </message>
  <message>
   <source>Makes terrain, surface, canopy height and density rasters from a classified cloud.</source>
   <translation>由已分类点云生成地形、表面、冠层高度和密度栅格。</translation>
  </message>
  <message>
   <source>Man-made terrain</source>
   <translation>人工地面</translation>
  </message>
  <message>
   <source>Mark about five examples of the class, such as vehicles or solar panels. No other class needs labels, and all other points keep the base model's class. Use the model in Classify tile or Classify with network. The Add class page of the Semseg panel does the same with a preview.</source>
   <translation>标记约五个该类别的样例，例如车辆或太阳能板。其他类别无需标注，其他所有点保持基础模型给出的类别。可在“图幅分类”或“用神经网络分类”中使用该模型。Semseg 面板的“添加类别”页面提供相同功能并带有预览。</translation>
  </message>
  <message>
   <source>Mark about five examples that differ from each other.</source>
   <translation>请标记约五个彼此不同的样例。</translation>
  </message>
  <message>
   <source>Mark as done, and go to the next</source>
   <translation>标记为完成并转到下一个</translation>
  </message>
  <message>
   <source>Matching distance</source>
   <translation>匹配距离</translation>
  </message>
  <message>
   <source>Matching points</source>
   <translation>正在匹配点</translation>
  </message>
  <message>
   <source>Maximum distance from the plane</source>
   <translation>距平面的最大距离</translation>
  </message>
  <message>
   <source>Maximum distance from the seed points</source>
   <translation>距种子点的最大距离</translation>
  </message>
  <message>
   <source>Maximum distance of a ground point from flat terrain. Default: 0.5 m for SMRF and CSF, 0.3 m for PTD.</source>
   <translation>地面点距平坦地形的最大距离。默认：SMRF 和 CSF 为 0.5 米，PTD 为 0.3 米。</translation>
  </message>
  <message>
   <source>Maximum height above ground</source>
   <translation>最大离地高度</translation>
  </message>
  <message>
   <source>Maximum height field</source>
   <translation>最大高度字段</translation>
  </message>
  <message>
   <source>Maximum number of points in a high noise cluster</source>
   <translation>高噪声簇的最大点数</translation>
  </message>
  <message>
   <source>Maximum tree depth</source>
   <translation>树的最大深度</translation>
  </message>
  <message>
   <source>Mean</source>
   <translation>平均</translation>
  </message>
  <message>
   <source>Mean F1</source>
   <translation>平均 F1</translation>
  </message>
  <message>
   <source>Mean IoU</source>
   <translation>平均 IoU</translation>
  </message>
  <message>
   <source>Mean IoU {iou:.1%}, accuracy {accuracy:.1%}, kappa {kappa:.3f}</source>
   <translation>平均 IoU {iou:.1%}，精度 {accuracy:.1%}，Kappa {kappa:.3f}</translation>
  </message>
  <message>
   <source>Mean error (m)</source>
   <translation>平均误差（m）</translation>
  </message>
  <message>
   <source>Mean offset (m)</source>
   <translation>平均偏差（m）</translation>
  </message>
  <message>
   <source>Measure</source>
   <translation>量测</translation>
  </message>
  <message>
   <source>Measured</source>
   <translation>测量值</translation>
  </message>
  <message>
   <source>Medium vegetation</source>
   <translation>中植被</translation>
  </message>
  <message>
   <source>Merge classes</source>
   <translation>合并类别</translation>
  </message>
  <message>
   <source>Method</source>
   <translation>方法</translation>
  </message>
  <message>
   <source>Metrics as JSON</source>
   <translation>JSON 格式的指标</translation>
  </message>
  <message>
   <source>Metrics by class</source>
   <translation>各类别指标</translation>
  </message>
  <message>
   <source>Minimum depth of low noise</source>
   <translation>低噪声的最小深度</translation>
  </message>
  <message>
   <source>Minimum height above ground</source>
   <translation>最小离地高度</translation>
  </message>
  <message>
   <source>Minimum height field</source>
   <translation>最小高度字段</translation>
  </message>
  <message>
   <source>Minimum height of high vegetation</source>
   <translation>高植被的最小高度</translation>
  </message>
  <message>
   <source>Minimum height of medium vegetation</source>
   <translation>中植被的最小高度</translation>
  </message>
  <message>
   <source>Minimum isolation distance of high noise</source>
   <translation>高噪声的最小孤立距离</translation>
  </message>
  <message>
   <source>Minimum voxel size</source>
   <translation>最小体素大小</translation>
  </message>
  <message>
   <source>Misclassified points</source>
   <translation>错分点</translation>
  </message>
  <message>
   <source>Mobile or terrestrial scan</source>
   <translation>移动或地面扫描</translation>
  </message>
  <message>
   <source>Model</source>
   <translation>模型</translation>
  </message>
  <message>
   <source>Model key point</source>
   <translation>模型关键点</translation>
  </message>
  <message>
   <source>Model weights</source>
   <translation>各模型的权重</translation>
  </message>
  <message>
   <source>Model: airborne. For a mobile or terrestrial scan, set `model` to street.</source>
   <translation>模型：airborne。对于移动或地面扫描，请将 `model` 设为 street。</translation>
  </message>
  <message>
   <source>Model: street, because the points were scanned from the ground. To override it, set `model` to airborne.</source>
   <translation>模型：street，因为点云是从地面扫描的。如需更改，请将 `model` 设为 airborne。</translation>
  </message>
  <message>
   <source>NVIDIA GPU (CUDA)</source>
   <translation>NVIDIA GPU（CUDA）</translation>
  </message>
  <message>
   <source>Name and code</source>
   <translation>名称和代码</translation>
  </message>
  <message>
   <source>Name at least one output: DTM, DSM, CHM or density.</source>
   <translation>请至少指定一个输出：DTM、DSM、CHM 或密度。</translation>
  </message>
  <message>
   <source>Natural terrain</source>
   <translation>自然地面</translation>
  </message>
  <message>
   <source>Needs the ground and building classes. Each footprint has its courtyards, area, ground elevation, eave and ridge height, roof type and a confidence. Attached buildings form one footprint.</source>
   <translation>需要地面和建筑物类别。每个轮廓包含内院、面积、地面高程、屋檐和屋脊高度、屋顶类型以及置信度。相连的建筑物构成一个轮廓。</translation>
  </message>
  <message>
   <source>Needs the ground and vegetation classes. Each tree of 2 m or more gets a point at its top and a crown polygon, with its height and crown diameter. Trees under the crown of another are not found.</source>
   <translation>需要地面和植被类别。每棵 2 m 及以上的树都会得到一个树顶点和一个树冠多边形，并带有树高和冠幅。位于其他树冠之下的树无法检出。</translation>
  </message>
  <message>
   <source>Needs the ground and wire classes. Each conductor is a 3D catenary per span, with its sag and minimum ground clearance. Towers come from their class, or else from where spans meet.</source>
   <translation>需要地面和电线类别。每根导线在每档内是一条三维悬链线，并带有弧垂和最小对地距离。杆塔来自其类别，否则来自相邻档的交汇处。</translation>
  </message>
  <message>
   <source>Networks run on the CPU. {reason} Run Set up to test the GPU again.</source>
   <translation>神经网络在 CPU 上运行。{reason} 运行“安装”可重新测试 GPU。</translation>
  </message>
  <message>
   <source>Networks will run on the CPU. {reason}</source>
   <translation>神经网络将在 CPU 上运行。{reason}</translation>
  </message>
  <message>
   <source>Neural network</source>
   <translation>神经网络</translation>
  </message>
  <message>
   <source>Never classified</source>
   <translation>从未分类</translation>
  </message>
  <message>
   <source>Never use the automatic ground filter.</source>
   <translation>不使用自动地面滤波。</translation>
  </message>
  <message>
   <source>New</source>
   <translation>新建</translation>
  </message>
  <message>
   <source>New class</source>
   <translation>新类别</translation>
  </message>
  <message>
   <source>New label layer</source>
   <translation>新建标注图层</translation>
  </message>
  <message>
   <source>Next feature that is not done</source>
   <translation>下一个未完成的要素</translation>
  </message>
  <message>
   <source>No</source>
   <translation>否</translation>
  </message>
  <message>
   <source>No NVIDIA or Apple GPU was found, so networks will run on the CPU.</source>
   <translation>未找到 NVIDIA 或 Apple GPU，神经网络将在 CPU 上运行。</translation>
  </message>
  <message>
   <source>No checkpoint of {path} lies within the point cloud. If they are in another CRS, set `checkpoint_crs`. If the northing comes before the easting, name the columns with `columns`.</source>
   <translation>{path} 中没有位于点云范围内的检查点。如果使用其他 CRS，请设置 `checkpoint_crs`。如果北坐标在东坐标之前，请用 `columns` 指定列名。</translation>
  </message>
  <message>
   <source>No example lies on points of the point cloud. Check their position and CRS.</source>
   <translation>没有样例位于点云的点上。请检查其位置和坐标参照系。</translation>
  </message>
  <message>
   <source>No point can be changed. Check `change`, `classes` and `area`.</source>
   <translation>没有可更改的点。请检查 `change`、`classes` 和 `area`。</translation>
  </message>
  <message>
   <source>No point changed. Check that the seed points lie on one planar surface.</source>
   <translation>没有点被更改。请检查种子点是否位于同一平面上。</translation>
  </message>
  <message>
   <source>No point changed. Check the position, classes and height limits of the polygons.</source>
   <translation>没有点被更改。请检查多边形的位置、类别和高度限制。</translation>
  </message>
  <message>
   <source>No point is classified as {name} ({codes}), so that layer is empty.</source>
   <translation>没有点被分类为{name}（{codes}），因此该图层为空。</translation>
  </message>
  <message>
   <source>No point of the cloud has a confidence.</source>
   <translation>点云中没有带置信度的点。</translation>
  </message>
  <message>
   <source>No point of the cloud lies in the extent.</source>
   <translation>范围内没有点云的点。</translation>
  </message>
  <message>
   <source>No point of {predicted} lies within {distance:g} m of a point of {reference}.</source>
   <translation>{predicted} 中没有点位于 {reference} 任一点的 {distance:g} 米以内。</translation>
  </message>
  <message>
   <source>No point was assigned class {code}. Check the position and height limits of its polygons.</source>
   <translation>类别 {code} 的多边形未给任何点赋予该类别。请检查其位置和高度。</translation>
  </message>
  <message>
   <source>No points here.</source>
   <translation>此处没有点。</translation>
  </message>
  <message>
   <source>No runs yet</source>
   <translation>尚无运行记录</translation>
  </message>
  <message>
   <source>Noise</source>
   <translation>噪声</translation>
  </message>
  <message>
   <source>Non-vegetated (NVA)</source>
   <translation>非植被区（NVA）</translation>
  </message>
  <message>
   <source>Non-vegetated checkpoints: {count}. A formal accuracy statement needs at least {minimum}.</source>
   <translation>非植被区检查点：{count}。正式的精度声明至少需要 {minimum} 个。</translation>
  </message>
  <message>
   <source>Non-vegetated vertical RMSE in metres</source>
   <translation>非植被区高程 RMSE（米）</translation>
  </message>
  <message>
   <source>Non-vegetated vertical accuracy (RMSEv)</source>
   <translation>非植被区高程精度（RMSEv）</translation>
  </message>
  <message>
   <source>None</source>
   <translation>无</translation>
  </message>
  <message>
   <source>Not assessed</source>
   <translation>未评估</translation>
  </message>
  <message>
   <source>Nothing can be scored: every class of the prediction was carried through from its input.</source>
   <translation>无法评分：预测结果的所有类别都沿用自其输入。</translation>
  </message>
  <message>
   <source>Number of areas</source>
   <translation>区域数量</translation>
  </message>
  <message>
   <source>Number of buildings</source>
   <translation>建筑物数量</translation>
  </message>
  <message>
   <source>Number of conductors</source>
   <translation>导线数量</translation>
  </message>
  <message>
   <source>Number of encroachments</source>
   <translation>树障数量</translation>
  </message>
  <message>
   <source>Number of neighbours</source>
   <translation>邻点数</translation>
  </message>
  <message>
   <source>Number of rotated and mirrored views to average. Run time is proportional to it.</source>
   <translation>参与平均的旋转和镜像视图数。每个视图的耗时与第一个相同。</translation>
  </message>
  <message>
   <source>Number of towers</source>
   <translation>杆塔数量</translation>
  </message>
  <message>
   <source>Number of training points</source>
   <translation>训练点数</translation>
  </message>
  <message>
   <source>Number of trees</source>
   <translation>树的数量</translation>
  </message>
  <message>
   <source>Number of water bodies</source>
   <translation>水体数量</translation>
  </message>
  <message>
   <source>Of the USGS Lidar Base Specification. It sets the limits of the quality report.</source>
   <translation>USGS Lidar Base Specification 的等级，决定质量报告的限值。</translation>
  </message>
  <message>
   <source>Offline bundle</source>
   <translation>离线安装包</translation>
  </message>
  <message>
   <source>Offset between flight lines (RMSDz of the worst pair)</source>
   <translation>航带间偏差（最差航带对的 RMSDz）</translation>
  </message>
  <message>
   <source>Offset between flight lines (m)</source>
   <translation>航带间偏差（m）</translation>
  </message>
  <message>
   <source>Offset between flight lines in metres</source>
   <translation>航带间偏差（米）</translation>
  </message>
  <message>
   <source>Offsets between flight lines are not assessed: no two point source IDs overlap on smooth, level surfaces.</source>
   <translation>未评估航带间偏差：没有两个点源 ID 在平滑的水平表面上重叠。</translation>
  </message>
  <message>
   <source>Omnivariance</source>
   <translation>全方差</translation>
  </message>
  <message>
   <source>One class code per line. Default: the .labels file with the same name.</source>
   <translation>每行一个类别。默认为同名的 .labels 文件。</translation>
  </message>
  <message>
   <source>One file, or a .vpc for one file per tile.</source>
   <translation>单个文件；若为 .vpc，则每个图幅一个文件。</translation>
  </message>
  <message>
   <source>One file; or a .vpc or a directory, for one file per tile.</source>
   <translation>单个文件；或 .vpc 或文件夹，每个图幅一个文件。</translation>
  </message>
  <message>
   <source>One per model, such as 0.4 0.35 0.25.</source>
   <translation>每个模型一个，例如 0.4 0.35 0.25。</translation>
  </message>
  <message>
   <source>One point for each location to inspect.</source>
   <translation>每个待检查位置对应一个点。</translation>
  </message>
  <message>
   <source>One unit is {horizontal:.4g} m horizontally and {vertical:.4g} m vertically.</source>
   <translation>一个单位在水平方向为 {horizontal:.4g} 米，在垂直方向为 {vertical:.4g} 米。</translation>
  </message>
  <message>
   <source>Only change these classes</source>
   <translation>仅更改这些类别</translation>
  </message>
  <message>
   <source>Only msg-transformer has gate weights to add, and only ground-fcn a certainty.</source>
   <translation>只有 msg-transformer 有门控权重，只有 ground-fcn 有确定度。</translation>
  </message>
  <message>
   <source>Only networks form an ensemble. Give one random forest, or only networks.</source>
   <translation>只有神经网络可以组成集成。请指定一个随机森林，或仅指定神经网络。</translation>
  </message>
  <message>
   <source>Only points of the ticked classes are selected. Right-click for more.</source>
   <translation>仅选择已勾选类别的点。右键单击查看更多选项。</translation>
  </message>
  <message>
   <source>Only run the self-test</source>
   <translation>仅运行自检</translation>
  </message>
  <message>
   <source>Only the centre of the map is previewed.</source>
   <translation>仅预览地图中心区域。</translation>
  </message>
  <message>
   <source>Only the first feature is used.</source>
   <translation>仅使用第一个要素。</translation>
  </message>
  <message>
   <source>Only the listed classes</source>
   <translation>仅列出的类别</translation>
  </message>
  <message>
   <source>Only unclassified points</source>
   <translation>仅未分类的点</translation>
  </message>
  <message>
   <source>Open a model, or the JSON file of Evaluate</source>
   <translation>打开模型或“评估”的 JSON 文件</translation>
  </message>
  <message>
   <source>Open in the model designer</source>
   <translation>在模型设计器中打开</translation>
  </message>
  <message>
   <source>Out of memory: continuing with smaller blocks.</source>
   <translation>内存不足：改用更小的分块继续。</translation>
  </message>
  <message>
   <source>Outlines lakes and rivers, with their levels.</source>
   <translation>勾绘湖泊和河流，并给出其水位。</translation>
  </message>
  <message>
   <source>Overall accuracy</source>
   <translation>总体精度</translation>
  </message>
  <message>
   <source>Overhead structure</source>
   <translation>架空结构</translation>
  </message>
  <message>
   <source>Overlap</source>
   <translation>重叠</translation>
  </message>
  <message>
   <source>PTD: maximum building size</source>
   <translation>PTD：最大建筑物尺寸</translation>
  </message>
  <message>
   <source>PTD: maximum iteration angle</source>
   <translation>PTD：最大迭代角度</translation>
  </message>
  <message>
   <source>PTD: maximum iteration distance</source>
   <translation>PTD：最大迭代距离</translation>
  </message>
  <message>
   <source>Pass</source>
   <translation>通过</translation>
  </message>
  <message>
   <source>Passes {level}, with {count} of {total} checks not assessed.</source>
   <translation>达到 {level}，{total} 项检查中有 {count} 项未评估。</translation>
  </message>
  <message>
   <source>Passes {level}: all {total} checks passed.</source>
   <translation>达到 {level}：{total} 项检查全部通过。</translation>
  </message>
  <message>
   <source>Permanent structure</source>
   <translation>永久构筑物</translation>
  </message>
  <message>
   <source>Pick at most {limit} points for one plane.</source>
   <translation>一个平面最多选取 {limit} 个点。</translation>
  </message>
  <message>
   <source>Planarity</source>
   <translation>平面度</translation>
  </message>
  <message>
   <source>Platform of a new offline bundle</source>
   <translation>新离线安装包的平台</translation>
  </message>
  <message>
   <source>Plots</source>
   <translation>图表</translation>
  </message>
  <message>
   <source>Plots from {tool} are available.</source>
   <translation>“{tool}”有图表可供查看。</translation>
  </message>
  <message>
   <source>Point Transformer</source>
   <translation>Point Transformer</translation>
  </message>
  <message>
   <source>Point cloud</source>
   <translation>点云</translation>
  </message>
  <message>
   <source>Point cloud to classify</source>
   <translation>待分类点云</translation>
  </message>
  <message>
   <source>Point cloud with features</source>
   <translation>带特征的点云</translation>
  </message>
  <message>
   <source>Point cloud with heights</source>
   <translation>带高度的点云</translation>
  </message>
  <message>
   <source>Point density</source>
   <translation>点密度</translation>
  </message>
  <message>
   <source>Point source IDs</source>
   <translation>点源 ID</translation>
  </message>
  <message>
   <source>Point {number:,} of {path} has '{value}' in the column {name}, which is not a number.</source>
   <translation>{path} 的第 {number:,} 个点在 {name} 列中的值“{value}”不是数字。</translation>
  </message>
  <message>
   <source>Point {number:,} of {path} lacks a value in the column {name}.</source>
   <translation>{path} 的第 {number:,} 个点在 {name} 列中缺少值。</translation>
  </message>
  <message>
   <source>PointNet</source>
   <translation>PointNet</translation>
  </message>
  <message>
   <source>PointNet++ MSG</source>
   <translation>PointNet++ MSG</translation>
  </message>
  <message>
   <source>PointNet++ MSG with transformer fusion</source>
   <translation>带 Transformer 融合的 PointNet++ MSG</translation>
  </message>
  <message>
   <source>Points</source>
   <translation>点数</translation>
  </message>
  <message>
   <source>Points below the terrain are classified as low noise (7). Isolated points, small clusters, solar noise and returns from clouds or fog are classified as high noise (18), except for wires and sparse canopy. Other points are not changed. The tool estimates the terrain itself, so it can be the first step.</source>
   <translation>地形以下的点被分类为低噪声 (7)。孤立点、小点簇、太阳噪声以及云或雾的回波被分类为高噪声 (18)，电线和稀疏冠层除外。其他点不变。该工具自行估计地形，因此可作为第一步。</translation>
  </message>
  <message>
   <source>Points in class 0 that are not withheld</source>
   <translation>类别为 0 且未标记为保留的点</translation>
  </message>
  <message>
   <source>Points in other classes are not changed. Choose all points to reclassify a classified point cloud.</source>
   <translation>其他类别的点不会被更改。若要对已分类点云重新分类，请选择所有点。</translation>
  </message>
  <message>
   <source>Points in the overlap class 12</source>
   <translation>重叠类别 12 中的点</translation>
  </message>
  <message>
   <source>Points or polygons on similar objects that are not in the class.</source>
   <translation>位于不属于该类别的相似对象上的点或多边形。</translation>
  </message>
  <message>
   <source>Points outside these polygons are not changed.</source>
   <translation>外部的点保持原类别。</translation>
  </message>
  <message>
   <source>Points that are not scored</source>
   <translation>未参与评分的点</translation>
  </message>
  <message>
   <source>Points to change</source>
   <translation>要更改的点</translation>
  </message>
  <message>
   <source>Pole</source>
   <translation>杆</translation>
  </message>
  <message>
   <source>Polygon {number} has no class. Give a class field, or one class for all.</source>
   <translation>多边形 {number} 没有类别。请指定类别字段，或为全部多边形指定一个类别。</translation>
  </message>
  <message>
   <source>Polygon {number} has the class '{value}', which is neither a code from 0 to 255 nor a class name.</source>
   <translation>多边形 {number} 的类别为“{value}”，它既不是 0 到 255 的代码，也不是类别名称。</translation>
  </message>
  <message>
   <source>Polygons</source>
   <translation>多边形</translation>
  </message>
  <message>
   <source>Power lines</source>
   <translation>电力线</translation>
  </message>
  <message>
   <source>Precision</source>
   <translation>精确率</translation>
  </message>
  <message>
   <source>Predicted class</source>
   <translation>预测类别</translation>
  </message>
  <message>
   <source>Predicted points</source>
   <translation>预测点数</translation>
  </message>
  <message>
   <source>Preparing the installer</source>
   <translation>正在准备安装程序</translation>
  </message>
  <message>
   <source>Preparing {name} for editing</source>
   <translation>正在准备编辑 {name}</translation>
  </message>
  <message>
   <source>Preset file</source>
   <translation>预设文件</translation>
  </message>
  <message>
   <source>Preset name</source>
   <translation>预设名称</translation>
  </message>
  <message>
   <source>Pretrained model</source>
   <translation>预训练模型</translation>
  </message>
  <message>
   <source>Previous feature</source>
   <translation>上一个要素</translation>
  </message>
  <message>
   <source>Probable building</source>
   <translation>疑似建筑物</translation>
  </message>
  <message>
   <source>Processed with the input as one survey.</source>
   <translation>与输入一起作为一个测区处理。</translation>
  </message>
  <message>
   <source>Processed, but unclassified</source>
   <translation>已处理但未分类</translation>
  </message>
  <message>
   <source>Processing boundary</source>
   <translation>处理边界</translation>
  </message>
  <message>
   <source>Processing history</source>
   <translation>处理历史</translation>
  </message>
  <message>
   <source>Products</source>
   <translation>产品</translation>
  </message>
  <message>
   <source>Profile width</source>
   <translation>剖面宽度</translation>
  </message>
  <message>
   <source>Progressive TIN densification (PTD)</source>
   <translation>渐进三角网加密（PTD）</translation>
  </message>
  <message>
   <source>Pulses per square metre</source>
   <translation>每平方米脉冲数</translation>
  </message>
  <message>
   <source>Purpose</source>
   <translation>用途</translation>
  </message>
  <message>
   <source>PyTorch</source>
   <translation>PyTorch</translation>
  </message>
  <message>
   <source>Python interpreter for the engine (leave empty to use the one from Set up)</source>
   <translation>运行引擎的 Python（留空则使用“安装”提供的）</translation>
  </message>
  <message>
   <source>QGIS cannot display {path} directly, so the copy {view} is loaded.</source>
   <translation>QGIS 无法直接显示 {path}，因此改用副本 {view}。</translation>
  </message>
  <message>
   <source>QL0: 8 pulses/m², 5 cm</source>
   <translation>QL0：8 脉冲/m²，5 cm</translation>
  </message>
  <message>
   <source>QL1: 8 pulses/m², 10 cm</source>
   <translation>QL1：8 脉冲/m²，10 cm</translation>
  </message>
  <message>
   <source>QL2: 2 pulses/m², 10 cm</source>
   <translation>QL2：2 脉冲/m²，10 cm</translation>
  </message>
  <message>
   <source>QL3: 0.5 pulses/m², 20 cm</source>
   <translation>QL3：0.5 脉冲/m²，20 cm</translation>
  </message>
  <message>
   <source>Quality level</source>
   <translation>质量等级</translation>
  </message>
  <message>
   <source>Quality report</source>
   <translation>质量报告</translation>
  </message>
  <message>
   <source>Quality report of {name}</source>
   <translation>{name} 的质量报告</translation>
  </message>
  <message>
   <source>Rail</source>
   <translation>铁路</translation>
  </message>
  <message>
   <source>RandLA-Net</source>
   <translation>RandLA-Net</translation>
  </message>
  <message>
   <source>Random forest</source>
   <translation>随机森林</translation>
  </message>
  <message>
   <source>Random seed</source>
   <translation>随机种子</translation>
  </message>
  <message>
   <source>Ranking of the predictions</source>
   <translation>预测结果排名</translation>
  </message>
  <message>
   <source>Ranks areas by classification confidence, lowest first.</source>
   <translation>按分类置信度从低到高对区域排序。</translation>
  </message>
  <message>
   <source>Raster cell size</source>
   <translation>栅格像元大小</translation>
  </message>
  <message>
   <source>Reading classes from {name}.</source>
   <translation>类别来自 {name}。</translation>
  </message>
  <message>
   <source>Reading points</source>
   <translation>正在读取点</translation>
  </message>
  <message>
   <source>Reading {name}</source>
   <translation>正在读取 {name}</translation>
  </message>
  <message>
   <source>Ready models</source>
   <translation>现成的处理模型</translation>
  </message>
  <message>
   <source>Reassigns class codes, by custom rules or from one class scheme to another.</source>
   <translation>按自定义规则，或在不同生产单位的分类体系之间转换类别代码。</translation>
  </message>
  <message>
   <source>Recall</source>
   <translation>召回率</translation>
  </message>
  <message>
   <source>Recall on the examples</source>
   <translation>样例上的召回率</translation>
  </message>
  <message>
   <source>Reclassified points</source>
   <translation>重新分类的点数</translation>
  </message>
  <message>
   <source>Recover</source>
   <translation>恢复</translation>
  </message>
  <message>
   <source>Redo</source>
   <translation>重做</translation>
  </message>
  <message>
   <source>Reference</source>
   <translation>参考</translation>
  </message>
  <message>
   <source>Reference class</source>
   <translation>参考类别</translation>
  </message>
  <message>
   <source>Reference point cloud</source>
   <translation>参考点云</translation>
  </message>
  <message>
   <source>Reference points</source>
   <translation>参考点数</translation>
  </message>
  <message>
   <source>Refitting the last layer</source>
   <translation>正在重新拟合最后一层</translation>
  </message>
  <message>
   <source>Relative importance (%)</source>
   <translation>相对重要性（%）</translation>
  </message>
  <message>
   <source>Remap classes</source>
   <translation>重映射类别</translation>
  </message>
  <message>
   <source>Remapped point cloud</source>
   <translation>重映射后的点云</translation>
  </message>
  <message>
   <source>Remove</source>
   <translation>移除</translation>
  </message>
  <message>
   <source>Remove all marks</source>
   <translation>删除所有标记</translation>
  </message>
  <message>
   <source>Remove from the list</source>
   <translation>从列表中移除</translation>
  </message>
  <message>
   <source>Remove the last mark</source>
   <translation>删除上一个标记</translation>
  </message>
  <message>
   <source>Removed {folder}.</source>
   <translation>已移除 {folder}。</translation>
  </message>
  <message>
   <source>Removes isolated misclassified points and preserves edges.</source>
   <translation>去除孤立的错分点并保留边缘。</translation>
  </message>
  <message>
   <source>Replace Z values with height above ground</source>
   <translation>用离地高度替换 Z 值</translation>
  </message>
  <message>
   <source>Report</source>
   <translation>报告</translation>
  </message>
  <message>
   <source>Required attributes</source>
   <translation>所需属性</translation>
  </message>
  <message>
   <source>Required products</source>
   <translation>要求的产品</translation>
  </message>
  <message>
   <source>Requirement</source>
   <translation>要求</translation>
  </message>
  <message>
   <source>Results as JSON</source>
   <translation>JSON 结果</translation>
  </message>
  <message>
   <source>Resuming after epoch {epoch}.</source>
   <translation>从第 {epoch} 轮之后继续。</translation>
  </message>
  <message>
   <source>Review</source>
   <translation>审查</translation>
  </message>
  <message>
   <source>Rise over run. Higher values preserve steeper terrain.</source>
   <translation>高差与水平距离之比。值越大，越能保留陡峭的山丘。</translation>
  </message>
  <message>
   <source>Road surface</source>
   <translation>路面</translation>
  </message>
  <message>
   <source>Rows are the reference and columns the prediction. Percentages are of the row total.</source>
   <translation>行为参考，列为预测。比例按行计算。</translation>
  </message>
  <message>
   <source>Rules</source>
   <translation>规则</translation>
  </message>
  <message>
   <source>Run it once; it takes a few minutes. It downloads the engine's packages into a folder of your QGIS profile, and ends with a self-test. It does not change QGIS or any other Python.

Run it again to repair the engine, or after a change of graphics card. The earlier engine stays in use until the new one has passed its test.

Without a network, build an offline bundle on a connected computer, copy its folder, and install from it.</source>
   <translation>只需运行一次，需要几分钟。它将引擎的软件包下载到 QGIS 用户配置的文件夹中，最后进行自检。它不会更改 QGIS 或其他任何 Python。

如需修复引擎或更换了显卡，请再次运行。新引擎通过自检之前，仍使用原有引擎。

没有网络时，请在联网的计算机上创建离线安装包，复制其文件夹，然后从中安装。</translation>
  </message>
  <message>
   <source>Running on {count} Dask workers.</source>
   <translation>正在 {count} 个 Dask 工作进程上运行。</translation>
  </message>
  <message>
   <source>SEMSEG_PYTHON or the Processing setting names another Python. Clear it to use this engine.</source>
   <translation>SEMSEG_PYTHON 或数据处理设置指定了另一个 Python。清除它才能使用此引擎。</translation>
  </message>
  <message>
   <source>SMRF, CSF, PTD: cell size</source>
   <translation>SMRF、CSF、PTD：格网大小</translation>
  </message>
  <message>
   <source>SMRF, CSF, PTD: elevation threshold</source>
   <translation>SMRF、CSF、PTD：高程阈值</translation>
  </message>
  <message>
   <source>SMRF: additional elevation threshold on a 45 degree slope</source>
   <translation>SMRF：45 度坡上的附加高程阈值</translation>
  </message>
  <message>
   <source>SMRF: maximum window radius (half the largest building)</source>
   <translation>SMRF：最大窗口半径（最大建筑物的一半）</translation>
  </message>
  <message>
   <source>SMRF: slope threshold</source>
   <translation>SMRF：坡度阈值</translation>
  </message>
  <message>
   <source>Sample point cloud</source>
   <translation>示例点云</translation>
  </message>
  <message>
   <source>Sampled equally from each class.</source>
   <translation>从各类别中等量抽取。</translation>
  </message>
  <message>
   <source>Save</source>
   <translation>保存</translation>
  </message>
  <message>
   <source>Save a preset once, then select it in Classify tile. A preset with the same name is replaced. Presets for USGS, Lidar HD and AHN are included.</source>
   <translation>保存一次预设，之后即可在“图幅分类”中选择。同名预设会被替换。已内置 USGS、Lidar HD 和 AHN 预设。</translation>
  </message>
  <message>
   <source>Save as…</source>
   <translation>另存为…</translation>
  </message>
  <message>
   <source>Save delivery preset</source>
   <translation>保存交付预设</translation>
  </message>
  <message>
   <source>Save the edited point cloud</source>
   <translation>保存编辑后的点云</translation>
  </message>
  <message>
   <source>Save the model and create the layer</source>
   <translation>保存模型并创建图层</translation>
  </message>
  <message>
   <source>Saves a client's class codes, names, colours, LAS version and required products.</source>
   <translation>保存客户的类别代码、名称、颜色、LAS 版本和要求的产品。</translation>
  </message>
  <message>
   <source>Saving as COPC would reorder the points. Save as LAZ instead of {path}.</source>
   <translation>保存为 COPC 会改变点的顺序。请保存为 LAZ，而不是 {path}。</translation>
  </message>
  <message>
   <source>Saving {name}</source>
   <translation>正在保存 {name}</translation>
  </message>
  <message>
   <source>Scaled to the data</source>
   <translation>按数据调整</translation>
  </message>
  <message>
   <source>Scales</source>
   <translation>尺度</translation>
  </message>
  <message>
   <source>Scanning artefact</source>
   <translation>扫描伪影</translation>
  </message>
  <message>
   <source>Scheduler address, to distribute the tiles over machines with shared storage.</source>
   <translation>调度器地址，用于把图幅分配到共享存储的多台机器上。</translation>
  </message>
  <message>
   <source>Score (%)</source>
   <translation>得分（%）</translation>
  </message>
  <message>
   <source>Scored on labelled points {points}. The scores do not hold for the whole tile or for other sites.</source>
   <translation>评分基于{points}的已标注点。得分不代表整个图幅或其他地点。</translation>
  </message>
  <message>
   <source>Scored on {scored:,} labelled points {points}: {fraction:.2%} of all {total:,} points, of which {labelled:.2%} are labelled. The scores do not hold for the whole tile or for other sites. To measure those, run Evaluate against an independent reference.</source>
   <translation>评分基于{points}的 {scored:,} 个已标注点：占全部 {total:,} 个点的 {fraction:.2%}，全部点中有 {labelled:.2%} 已标注。得分不代表整个图幅或其他地点。如需测定，请对照独立的参考数据运行“评估”。</translation>
  </message>
  <message>
   <source>Searching for the best settings</source>
   <translation>正在搜索最佳设置</translation>
  </message>
  <message>
   <source>Second model</source>
   <translation>第二个模型</translation>
  </message>
  <message>
   <source>Second moment, first axis</source>
   <translation>二阶矩，第一轴</translation>
  </message>
  <message>
   <source>Second moment, second axis</source>
   <translation>二阶矩，第二轴</translation>
  </message>
  <message>
   <source>Seconds</source>
   <translation>秒</translation>
  </message>
  <message>
   <source>Seed points</source>
   <translation>种子点</translation>
  </message>
  <message>
   <source>Select from all classes</source>
   <translation>从所有类别中选择</translation>
  </message>
  <message>
   <source>Select on the map</source>
   <translation>在地图上选择</translation>
  </message>
  <message>
   <source>Select only from this class</source>
   <translation>仅从此类别中选择</translation>
  </message>
  <message>
   <source>Select, then press a number key. Shift adds, Ctrl removes, Esc clears. Arrow keys step and turn.</source>
   <translation>先选择，再按数字键。Shift 添加，Ctrl 移除，Esc 清除。方向键步进和旋转。</translation>
  </message>
  <message>
   <source>Selected: {selected:,}   Unsaved: {unsaved:,}</source>
   <translation>已选择：{selected:,}   未保存：{unsaved:,}</translation>
  </message>
  <message>
   <source>Semantic3D</source>
   <translation>Semantic3D</translation>
  </message>
  <message>
   <source>Semseg editor</source>
   <translation>Semseg 编辑器</translation>
  </message>
  <message>
   <source>Semseg is ready. Its engine takes {size:.1f} GB in {folder}.</source>
   <translation>Semseg 已就绪。其引擎位于 {folder}，占用 {size:.1f} GB。</translation>
  </message>
  <message>
   <source>Semseg's engine is not installed yet. Run Set up, under Semseg in the Processing toolbox.</source>
   <translation>Semseg 的引擎尚未安装。请运行数据处理工具箱中 Semseg 下的“安装”。</translation>
  </message>
  <message>
   <source>Set up</source>
   <translation>安装</translation>
  </message>
  <message>
   <source>Set up is already running. Wait until it has finished.</source>
   <translation>“安装”已在运行。请等待其完成。</translation>
  </message>
  <message>
   <source>Set up needs {required:.1f} GB in {folder}, but only {free:.1f} GB are free. Free some space, or choose a smaller option under PyTorch.</source>
   <translation>安装需要 {folder} 中有 {required:.1f} GB 空间，但只有 {free:.1f} GB 可用。请释放空间，或在 PyTorch 下选择较小的选项。</translation>
  </message>
  <message>
   <source>Set up…</source>
   <translation>安装…</translation>
  </message>
  <message>
   <source>Settings</source>
   <translation>设置</translation>
  </message>
  <message>
   <source>Shade</source>
   <translation>晕渲</translation>
  </message>
  <message>
   <source>Shape, height above ground, context and returns</source>
   <translation>形状、离地高度、上下文和回波</translation>
  </message>
  <message>
   <source>Show</source>
   <translation>显示</translation>
  </message>
  <message>
   <source>Show all classes</source>
   <translation>显示所有类别</translation>
  </message>
  <message>
   <source>Show only this class</source>
   <translation>仅显示此类别</translation>
  </message>
  <message>
   <source>Show plots</source>
   <translation>显示图表</translation>
  </message>
  <message>
   <source>Show the whole section</source>
   <translation>显示整个剖面</translation>
  </message>
  <message>
   <source>Side length</source>
   <translation>边长</translation>
  </message>
  <message>
   <source>Simple morphological filter (SMRF)</source>
   <translation>简单形态学滤波（SMRF）</translation>
  </message>
  <message>
   <source>Skipped {name}: Semseg made it from other files in the same directory.</source>
   <translation>已跳过 {name}：它是 Semseg 根据同一文件夹中的其他文件生成的。</translation>
  </message>
  <message>
   <source>Skipped {name}: {edited} has the same points, with manual edits.</source>
   <translation>已跳过 {name}：{edited} 包含相同的点，且带有手动编辑。</translation>
  </message>
  <message>
   <source>Slower on a GPU, with the same result on every device.</source>
   <translation>在 GPU 上较慢，但在所有设备上结果相同。</translation>
  </message>
  <message>
   <source>Smoothing iterations</source>
   <translation>平滑迭代次数</translation>
  </message>
  <message>
   <source>Snow</source>
   <translation>雪</translation>
  </message>
  <message>
   <source>Source class scheme</source>
   <translation>源分类体系</translation>
  </message>
  <message>
   <source>Sparse U-Net</source>
   <translation>稀疏 U-Net</translation>
  </message>
  <message>
   <source>Sphericity</source>
   <translation>球形度</translation>
  </message>
  <message>
   <source>Start from preset</source>
   <translation>基于预设</translation>
  </message>
  <message>
   <source>Start from the bundled network</source>
   <translation>从内置网络开始</translation>
  </message>
  <message>
   <source>Start here, with one tile or a whole survey. It classifies noise, solves the terrain with the automatic ground filter, and then lets the model choose each point's class within the limits of that terrain. It can also write rasters and vector layers, and add each point's height above ground.</source>
   <translation>从这里开始，可处理单个分块或整个测区。它先分类噪声，用自动地面滤波器求出地形，再由模型在该地形的限制内选择每个点的类别。它还可以输出栅格和矢量图层，并添加每个点的离地高度。</translation>
  </message>
  <message>
   <source>Starting the engine</source>
   <translation>正在启动引擎</translation>
  </message>
  <message>
   <source>Step</source>
   <translation>步长</translation>
  </message>
  <message>
   <source>Step backwards</source>
   <translation>后退一步</translation>
  </message>
  <message>
   <source>Step decay (halving)</source>
   <translation>分段减半</translation>
  </message>
  <message>
   <source>Step forwards</source>
   <translation>前进一步</translation>
  </message>
  <message>
   <source>Stopped early: no improvement in {count} epochs.</source>
   <translation>提前停止：{count} 轮没有提升。</translation>
  </message>
  <message>
   <source>Strong: for other sensors and densities</source>
   <translation>强：用于其他传感器和点密度</translation>
  </message>
  <message>
   <source>Such as 1, 3-5. By default, all but noise.</source>
   <translation>例如 1, 3-5。默认为除噪声外的所有类别。</translation>
  </message>
  <message>
   <source>Such as 3,4=5. The rule 1=5|6 says that a point of class 1 is 5 or 6.</source>
   <translation>例如 3,4=5。规则 1=5|6 表示类别 1 的点是 5 或 6。</translation>
  </message>
  <message>
   <source>Such as 3,4=5; 64=1.</source>
   <translation>例如 3,4=5; 64=1。</translation>
  </message>
  <message>
   <source>Such as 3-5. If empty, no class changes.</source>
   <translation>例如 3-5。留空则不更改类别。</translation>
  </message>
  <message>
   <source>Such as EPSG:2154. A CRS in the file takes precedence.</source>
   <translation>例如 EPSG:2154。文件中的坐标参照系优先。</translation>
  </message>
  <message>
   <source>Such as EPSG:2154. Without a CRS, units are assumed to be metres.</source>
   <translation>例如 EPSG:2154。若不指定，则单位视为米。</translation>
  </message>
  <message>
   <source>Such as Vehicle</source>
   <translation>例如：车辆</translation>
  </message>
  <message>
   <source>Such as the client's name.</source>
   <translation>例如客户的名称。</translation>
  </message>
  <message>
   <source>Sum of eigenvalues</source>
   <translation>特征值之和</translation>
  </message>
  <message>
   <source>Surface variation</source>
   <translation>表面变化率</translation>
  </message>
  <message>
   <source>Surveyed ground points, with the columns X, Y and Z. Mark those in vegetation with VVA in any column.</source>
   <translation>实测地面点，包含 X、Y 和 Z 列。位于植被中的点请在任意列标注 VVA。</translation>
  </message>
  <message>
   <source>Table…</source>
   <translation>表格…</translation>
  </message>
  <message>
   <source>Target class scheme</source>
   <translation>目标分类体系</translation>
  </message>
  <message>
   <source>Temporal exclusion</source>
   <translation>时相排除</translation>
  </message>
  <message>
   <source>Terrain RMSE</source>
   <translation>地形均方根误差</translation>
  </message>
  <message>
   <source>Terrain RMSE in metres</source>
   <translation>地形均方根误差（米）</translation>
  </message>
  <message>
   <source>Test-time augmentation</source>
   <translation>测试时增强</translation>
  </message>
  <message>
   <source>Testing the network on {device}.</source>
   <translation>正在 {device} 上测试神经网络。</translation>
  </message>
  <message>
   <source>Testing {tool}.</source>
   <translation>正在测试“{tool}”。</translation>
  </message>
  <message>
   <source>Text or PLY file</source>
   <translation>文本或 PLY 文件</translation>
  </message>
  <message>
   <source>That is too few steps to converge. Allow more minutes, or use a GPU or scaled settings.</source>
   <translation>步数太少，无法收敛。请增加分钟数，或使用 GPU 或按数据调整的设置。</translation>
  </message>
  <message>
   <source>The Apple GPU is unused: torch needs a newer macOS, or this is a virtual machine.</source>
   <translation>未使用 Apple GPU：torch 需要更新的 macOS，或当前为虚拟机。</translation>
  </message>
  <message>
   <source>The CRS has no EPSG code, so it is written only as WKT, which LAS 1.2 readers may ignore.</source>
   <translation>该坐标参照系没有 EPSG 代码，因此仅以 WKT 写入，LAS 1.2 读取软件可能会忽略它。</translation>
  </message>
  <message>
   <source>The CUDA build of PyTorch could not be downloaded.</source>
   <translation>无法下载 PyTorch 的 CUDA 版本。</translation>
  </message>
  <message>
   <source>The Dask scheduler {address} has no workers.</source>
   <translation>Dask 调度器 {address} 没有工作进程。</translation>
  </message>
  <message>
   <source>The GPU failed the self-test: {cause}</source>
   <translation>GPU 未通过自检：{cause}</translation>
  </message>
  <message>
   <source>The GPU is not started, since the CPU is faster for {count:,} points.</source>
   <translation>未启动 GPU，因为处理 {count:,} 个点时 CPU 更快。</translation>
  </message>
  <message>
   <source>The NVIDIA driver reports no usable card. CUDA needs driver version {minimum} or later.</source>
   <translation>NVIDIA 驱动程序未报告可用的显卡。CUDA 需要 {minimum} 或更高版本的驱动程序。</translation>
  </message>
  <message>
   <source>The PyTorch build for this computer could not be downloaded. Trying the default build.</source>
   <translation>无法获取适合此计算机的 PyTorch 版本。正在尝试通用版本。</translation>
  </message>
  <message>
   <source>The Python executable of QGIS was not found. Install from an offline bundle.</source>
   <translation>未找到 QGIS 的 Python 可执行文件。请从离线安装包安装。</translation>
  </message>
  <message>
   <source>The UserData attribute contains the reference class.</source>
   <translation>UserData 属性保存参考类别。</translation>
  </message>
  <message>
   <source>The added class {code}, {name}, is replaced.</source>
   <translation>已添加的类别 {code}（{name}）将被替换。</translation>
  </message>
  <message>
   <source>The architecture and settings of the pretrained model are used: {name}.</source>
   <translation>将使用预训练模型的网络结构和设置：{name}。</translation>
  </message>
  <message>
   <source>The architecture {name} has no published settings.</source>
   <translation>网络结构 {name} 没有论文中的设置。</translation>
  </message>
  <message>
   <source>The architecture {name} has no variant {variant}.</source>
   <translation>网络结构 {name} 没有变体 {variant}。</translation>
  </message>
  <message>
   <source>The architecture {name} needs labels of ground and of something else.</source>
   <translation>网络结构 {name} 需要地面和至少另一类别的标注。</translation>
  </message>
  <message>
   <source>The attribute HeightAboveGround, measured from the output's ground points.</source>
   <translation>属性 HeightAboveGround，相对于输出的地面点量测。</translation>
  </message>
  <message>
   <source>The base model's vegetation bands are retained.</source>
   <translation>沿用基础模型的植被分层。</translation>
  </message>
  <message>
   <source>The breaklines lie at {elevation:.1f} m, but the cloud between {minimum:.1f} and {maximum:.1f} m. Their Z coordinates must be elevations in the cloud's vertical unit.</source>
   <translation>断裂线位于 {elevation:.1f} m，而点云介于 {minimum:.1f} 至 {maximum:.1f} m。其 Z 坐标必须是以点云垂直单位表示的高程。</translation>
  </message>
  <message>
   <source>The bundle needs {required:.1f} GB in {folder}, but only {free:.1f} GB are free.</source>
   <translation>安装包需要 {folder} 中有 {required:.1f} GB 空间，但仅有 {free:.1f} GB 可用。</translation>
  </message>
  <message>
   <source>The bundled model</source>
   <translation>内置模型</translation>
  </message>
  <message>
   <source>The class codes, LAS version and products to deliver: usgs, lidar-hd, ahn, or one from Save delivery preset.</source>
   <translation>要交付的类别代码、LAS 版本和产品：usgs、lidar-hd、ahn，或由“保存交付预设”保存的预设。</translation>
  </message>
  <message>
   <source>The class scheme {scheme} has no class for noise. Choose another.</source>
   <translation>分类体系 {scheme} 没有噪声类别。请另选一个。</translation>
  </message>
  <message>
   <source>The class scheme {scheme} has no class {name}.</source>
   <translation>分类体系 {scheme} 没有{name}类别。</translation>
  </message>
  <message>
   <source>The class scheme {scheme} has no height bands for vegetation.</source>
   <translation>分类体系 {scheme} 没有植被高度分层。</translation>
  </message>
  <message>
   <source>The classes of the hillshade.</source>
   <translation>山体阴影所用的类别。</translation>
  </message>
  <message>
   <source>The classes that the section shows. Hidden points are not selected.</source>
   <translation>剖面中显示的类别。隐藏的点不会被选择。</translation>
  </message>
  <message>
   <source>The classes to change, such as 1, 3-5.</source>
   <translation>要更改的类别，例如 1, 3-5。</translation>
  </message>
  <message>
   <source>The client's codes. Other classes become unclassified. Default: all classes.</source>
   <translation>客户的代码。其他类别变为未分类。默认：所有类别。</translation>
  </message>
  <message>
   <source>The cloth method needs the Python package cloth-simulation-filter, which is built with a C++ compiler. Install a compiler and run Set up again, or choose another method.</source>
   <translation>布料模拟方法需要 Python 软件包 cloth-simulation-filter，它需用 C++ 编译器构建。请安装编译器后重新运行“安装”，或选择其他方法。</translation>
  </message>
  <message>
   <source>The cloth simulation filter (CSF) of Classify ground was not installed: its package requires a C++ compiler. The other methods are available.</source>
   <translation>未安装“地面分类”的布料模拟滤波（CSF）：其软件包需要 C++ 编译器。其他方法可正常使用。</translation>
  </message>
  <message>
   <source>The cloud already has an attribute {old}, so the new one is named {new}.</source>
   <translation>点云已有属性 {old}，因此新属性命名为 {new}。</translation>
  </message>
  <message>
   <source>The cloud has no coordinate system, so its units are assumed to be metres.</source>
   <translation>点云没有坐标系，因此单位视为米。</translation>
  </message>
  <message>
   <source>The cloud has no ground points (class {codes}) to measure from. Classify ground first.</source>
   <translation>点云中没有可作为基准的地面点（类别 {codes}）。请先进行地面分类。</translation>
  </message>
  <message>
   <source>The cloud has no ground points (class {code}) to make {name} from. Classify ground assigns them.</source>
   <translation>点云没有可用于生成 {name} 的地面点（类别 {code}）。“地面分类”可赋予该类别。</translation>
  </message>
  <message>
   <source>The cloud has no points of the class {name} ({codes}), so that layer is empty. If such objects are unclassified, Classify tile assigns the class.</source>
   <translation>点云中没有{name}类别（{codes}）的点，因此该图层为空。如果此类对象尚未分类，“图幅分类”可赋予该类别。</translation>
  </message>
  <message>
   <source>The cloud has no points of the class {name} ({codes}). Classify tile assigns it.</source>
   <translation>点云中没有{name}类别（{codes}）的点。“图幅分类”可赋予该类别。</translation>
  </message>
  <message>
   <source>The cloud has no points to make {name} from.</source>
   <translation>点云没有可用于生成 {name} 的点。</translation>
  </message>
  <message>
   <source>The cloud has no vegetation points (class {codes}), so encroachments are not checked. Classify tile assigns that class.</source>
   <translation>点云中没有植被点（类别 {codes}），因此未检查树障。“图幅分类”可赋予该类别。</translation>
  </message>
  <message>
   <source>The cloud has no water points (class {water}) and no ground points (class {ground}). Classify tile assigns them.</source>
   <translation>点云既没有水体点（类别 {water}），也没有地面点（类别 {ground}）。“图幅分类”可赋予这些类别。</translation>
  </message>
  <message>
   <source>The cloud has no water points (class {water}), so only water that returned no points can be found. Classify tile assigns that class.</source>
   <translation>点云没有水体点（类别 {water}），因此只能找到没有回波点的水体。“图幅分类”可赋予该类别。</translation>
  </message>
  <message>
   <source>The cloud has too few points to find ground: all are noise, withheld or early returns.</source>
   <translation>点太少，无法求取地面：全部是噪声、保留点或非末次回波。</translation>
  </message>
  <message>
   <source>The column {name} of {path} contains '{value}', which is not a number.</source>
   <translation>{path} 的 {name} 列包含“{value}”，它不是普通数字。</translation>
  </message>
  <message>
   <source>The column {name} ranges from {minimum:g} to {maximum:g}, but LAS stores it as integers from 0 to {limit}. Rename it in `columns` to keep it as an attribute.</source>
   <translation>{name} 列的范围为 {minimum:g} 到 {maximum:g}，但 LAS 将其存储为 0 到 {limit} 的整数。请在 `columns` 中为其改名，以保留为属性。</translation>
  </message>
  <message>
   <source>The columns of {path} are named {names}, which does not identify x (easting), y (northing) and z. Name all columns in their order with `columns`, such as: --columns "y x z".</source>
   <translation>{path} 的列名为 {names}，无法确定 x（东坐标）、y（北坐标）和 z。请用 `columns` 按顺序指定所有列，例如：--columns "y x z"。</translation>
  </message>
  <message>
   <source>The computer ran out of memory. Close other programs, or work on a smaller extent.</source>
   <translation>计算机内存不足。请关闭其他程序，或缩小处理范围。</translation>
  </message>
  <message>
   <source>The coordinate range is too large for a LAS file. Check the columns.</source>
   <translation>点的跨度超出 LAS 文件的范围。请检查各列。</translation>
  </message>
  <message>
   <source>The coordinates exceed the range of one file at this scale. Write a VPC instead.</source>
   <translation>在此比例因子下，坐标超出单个文件的范围。请改为输出 VPC。</translation>
  </message>
  <message>
   <source>The default depends on the architecture.</source>
   <translation>默认采用网络结构自带的设置。</translation>
  </message>
  <message>
   <source>The delivery preset requires LAS 1.2, but COPC is LAS 1.4. Write .las or .laz.</source>
   <translation>交付预设要求 LAS 1.2，但 COPC 是 LAS 1.4。请写出 .las 或 .laz。</translation>
  </message>
  <message>
   <source>The delivery preset {name} is invalid: {cause}.</source>
   <translation>交付预设 {name} 无效：{cause}。</translation>
  </message>
  <message>
   <source>The device has too little free memory, even for small blocks. Choose the CPU.</source>
   <translation>设备的可用内存太少，连小分块也无法处理。请选择 CPU。</translation>
  </message>
  <message>
   <source>The diagnostics were copied to the clipboard.</source>
   <translation>诊断信息已复制到剪贴板。</translation>
  </message>
  <message>
   <source>The directory {path} contains no LAS or LAZ file.</source>
   <translation>文件夹 {path} 中没有 LAS 或 LAZ 文件。</translation>
  </message>
  <message>
   <source>The driver of {card} is version {version}, and CUDA needs {minimum} or later. Update the driver.</source>
   <translation>{card} 的驱动程序版本为 {version}，而 CUDA 需要 {minimum} 或更高版本。请更新驱动程序。</translation>
  </message>
  <message>
   <source>The edited classes of {count:,} points were written to {path}.</source>
   <translation>{count:,} 个点的已编辑类别已写入 {path}。</translation>
  </message>
  <message>
   <source>The edited tiles of {path} are remote, so they cannot be saved.</source>
   <translation>{path} 中已编辑的瓦片位于远程，无法保存。</translation>
  </message>
  <message>
   <source>The editor's process has ended. Its edits are recovered when the layer is opened again. {output}</source>
   <translation>编辑器进程已结束。再次打开该图层时将恢复其编辑。{output}</translation>
  </message>
  <message>
   <source>The edits of a virtual point cloud can only be saved into its own tiles.</source>
   <translation>虚拟点云的编辑只能保存到其自身的瓦片中。</translation>
  </message>
  <message>
   <source>The edits of {name} are saved only in {view}, which has no state file to compare them with. Use the layer as the input of Remap classes to write them to a file of their own.</source>
   <translation>{name} 的编辑仅保存在 {view} 中，而它没有可供比较的状态文件。请将该图层用作“重映射类别”的输入，把编辑写入单独的文件。</translation>
  </message>
  <message>
   <source>The edits saved in {view} were not written back. {cause}</source>
   <translation>保存在 {view} 中的编辑未写回源文件。{cause}</translation>
  </message>
  <message>
   <source>The edits were saved to {path}.</source>
   <translation>编辑已保存到 {path}。</translation>
  </message>
  <message>
   <source>The engine is not installed, or is from another version of Semseg.</source>
   <translation>引擎未安装，或来自其他版本的 Semseg。</translation>
  </message>
  <message>
   <source>The engine is ready.</source>
   <translation>引擎已就绪。</translation>
  </message>
  <message>
   <source>The engine was installed by another version of Semseg. Run Set up again, under Semseg in the Processing toolbox.</source>
   <translation>引擎由其他版本的 Semseg 安装。请在处理工具箱的 Semseg 下重新运行“安装”。</translation>
  </message>
  <message>
   <source>The engine's Python ended with code {code} before the work was done. Run Set up to repair it. {output}</source>
   <translation>引擎的 Python 在完成工作前以代码 {code} 退出。请运行“安装”进行修复。{output}</translation>
  </message>
  <message>
   <source>The engine's Python, {python}, cannot load a package: {cause}. Run Set up, under Semseg in the Processing toolbox.</source>
   <translation>引擎的 Python（{python}）无法加载软件包：{cause}。请运行数据处理工具箱中 Semseg 下的“安装”。</translation>
  </message>
  <message>
   <source>The engine's packages have no build for Python {version} on this computer ({platform}), so nothing was downloaded. Set up needs 64-bit Intel or AMD Windows, an Apple silicon Mac with macOS 15 or later, or Linux on x86-64 or ARM64 with glibc 2.28 or later.</source>
   <translation>引擎的软件包没有适用于此计算机（{platform}）上 Python {version} 的版本，因此未下载任何内容。“安装”需要 64 位 Intel 或 AMD Windows、运行 macOS 15 或更高版本的 Apple 芯片 Mac，或带有 glibc 2.28 或更高版本的 x86-64 或 ARM64 Linux。</translation>
  </message>
  <message>
   <source>The engine's process crashed or was killed, perhaps for lack of memory. No unfinished file was kept. {output}</source>
   <translation>引擎进程崩溃或被终止，可能是内存不足。未保留任何未完成的文件。{output}</translation>
  </message>
  <message>
   <source>The examples cover the whole point cloud. Leave some of it unmarked.</source>
   <translation>样例覆盖了整个点云。请留出一部分不做标记。</translation>
  </message>
  <message>
   <source>The examples lie on the ground, so the class is taken from ground points.</source>
   <translation>样例位于地面上，因此该类别取自地面点。</translation>
  </message>
  <message>
   <source>The file contains no points.</source>
   <translation>文件中没有点。</translation>
  </message>
  <message>
   <source>The file has no coordinate system, so the layer's is used: {crs}.</source>
   <translation>文件没有坐标系，因此使用图层的坐标系：{crs}。</translation>
  </message>
  <message>
   <source>The finest voxel is {voxel:g} m, for a point spacing of {spacing:.2f} m.</source>
   <translation>点间距为 {spacing:.2f} 米，最小体素为 {voxel:g} 米。</translation>
  </message>
  <message>
   <source>The folder to install from without a network, or to build the bundle in.</source>
   <translation>无网络时用于安装的文件夹，或用于创建安装包的文件夹。</translation>
  </message>
  <message>
   <source>The ground model {path} cannot be read. Reinstall Semseg.</source>
   <translation>无法读取地面模型 {path}。请重新安装 Semseg。</translation>
  </message>
  <message>
   <source>The height limits of polygon {number} must be two numbers, the minimum below the maximum.</source>
   <translation>多边形 {number} 的高度限制必须是两个数，且最小值小于最大值。</translation>
  </message>
  <message>
   <source>The installer failed, and the engine was not changed. If it could not connect, check the proxy under Options, Network, or install from an offline bundle. Installer output: {output}</source>
   <translation>安装程序失败，引擎未被更改。如果无法连接，请检查“选项”&gt;“网络”中的代理，或从离线安装包安装。安装程序输出：{output}</translation>
  </message>
  <message>
   <source>The label -1 is interpreted as unlabelled, so 1 is added to all labels.</source>
   <translation>标签 -1 视为未标注，因此所有标签都加 1。</translation>
  </message>
  <message>
   <source>The labelled area is too small for a validation split. Label more, or specify a validation cloud.</source>
   <translation>已标注区域太小，无法划分验证集。请增加标注，或指定验证点云。</translation>
  </message>
  <message>
   <source>The largest findings. Ground is brown, buildings are red, water is blue and the rest is green.</source>
   <translation>最显著的问题。地面为棕色，建筑物为红色，水体为蓝色，其余为绿色。</translation>
  </message>
  <message>
   <source>The layer buildings: footprints with their heights and roof type.</source>
   <translation>buildings 图层：轮廓及其高度和屋顶类型。</translation>
  </message>
  <message>
   <source>The layer {name} has the filter {filter}, which Semseg cannot apply. Clear the filter, or first save the filtered points with the Filter tool of QGIS, under Point cloud extraction.</source>
   <translation>图层 {name} 带有过滤器 {filter}，Semseg 无法应用。请清除过滤器，或先用 QGIS“点云提取”下的“过滤”工具保存过滤后的点。</translation>
  </message>
  <message>
   <source>The layer {name} has unsaved edits. Save or discard them first.</source>
   <translation>图层 {name} 有未保存的编辑。请先保存或放弃。</translation>
  </message>
  <message>
   <source>The layer {name} is not a point cloud.</source>
   <translation>图层 {name} 不是点云。</translation>
  </message>
  <message>
   <source>The layers conductors, towers and encroachments.</source>
   <translation>conductors、towers 和 encroachments 图层。</translation>
  </message>
  <message>
   <source>The layers trees and crowns.</source>
   <translation>trees 和 crowns 图层。</translation>
  </message>
  <message>
   <source>The marks cover too large an area. Mark a few examples, or use Train network.</source>
   <translation>标记覆盖的区域过大。请只标记少量样例，或使用“训练神经网络”。</translation>
  </message>
  <message>
   <source>The maximum height in each cell, as a GeoTIFF.</source>
   <translation>每个像元内的最大高度，GeoTIFF 格式。</translation>
  </message>
  <message>
   <source>The model exceeds the limit of 1 GB. Train a smaller one.</source>
   <translation>模型将超过 1 GB。请训练更小的模型。</translation>
  </message>
  <message>
   <source>The model has no scores: training ended before its first validation.</source>
   <translation>模型没有得分：训练在首次验证之前已结束。</translation>
  </message>
  <message>
   <source>The model is then specific to the sensor.</source>
   <translation>此后模型仅适用于同一传感器。</translation>
  </message>
  <message>
   <source>The model needs a ground filter that this version of Semseg does not have: {filter}. Update Semseg.</source>
   <translation>模型需要此版本 Semseg 所没有的地面滤波器：{filter}。请更新 Semseg。</translation>
  </message>
  <message>
   <source>The model then requires RGB values in every point cloud.</source>
   <translation>此后模型要求每个点云都有 RGB 值。</translation>
  </message>
  <message>
   <source>The model {name} is saved. Select it in Classify tile for other tiles.</source>
   <translation>模型 {name} 已保存。处理其他图幅时，请在“图幅分类”中选择它。</translation>
  </message>
  <message>
   <source>The model's class {code}, {name}, belongs to the {source} scheme, and {code} means {other} in the {target} scheme. Set `scheme` to {key}.</source>
   <translation>模型的类别 {code}（{name}）属于 {source} 体系，而 {code} 在 {target} 体系中表示 {other}。请将 `scheme` 设为 {key}。</translation>
  </message>
  <message>
   <source>The model's class {code}, {name}, is delivered as unclassified, since the preset gives {code} another meaning. To keep it, save a preset with a rule for {code}.</source>
   <translation>模型的类别 {code}（{name}）将作为未分类交付，因为预设赋予 {code} 另一种含义。若要保留，请保存一个含有 {code} 规则的预设。</translation>
  </message>
  <message>
   <source>The model's {source} classes are written as {target} classes: {changes}. If the cloud uses the model's codes, set `scheme` to {key}.</source>
   <translation>模型的 {source} 类别将写为 {target} 类别：{changes}。若点云使用模型的代码，请将 `scheme` 设为 {key}。</translation>
  </message>
  <message>
   <source>The models of an ensemble must have the same class scheme, and these have {first} and {second}.</source>
   <translation>集成中的模型必须使用相同的分类体系，而这些模型使用 {first} 和 {second}。</translation>
  </message>
  <message>
   <source>The models of an ensemble must have the same classes.</source>
   <translation>集成中的各模型必须具有相同的类别。</translation>
  </message>
  <message>
   <source>The models were trained with different versions of the ground filter. The first one's is used.</source>
   <translation>各模型基于不同版本的地面滤波器训练。将使用第一个模型的版本。</translation>
  </message>
  <message>
   <source>The most accurate transformation from {source} to {target} needs the grid {grids}, which is not installed. Positions may be off by metres. Install the grid, or use the point cloud's CRS.</source>
   <translation>从 {source} 到 {target} 的最精确变换需要格网 {grids}，但尚未安装。位置可能偏差数米。请安装该格网，或使用点云的坐标参照系。</translation>
  </message>
  <message>
   <source>The most important features: {names}.</source>
   <translation>最重要的特征：{names}。</translation>
  </message>
  <message>
   <source>The offline bundle does not include Dask, so it is not installed.</source>
   <translation>离线安装包不含 Dask，因此未安装。</translation>
  </message>
  <message>
   <source>The offline bundle does not include PyTorch, so networks cannot be trained, or run on a GPU.</source>
   <translation>离线包不含 PyTorch，因此无法训练网络，也无法在 GPU 上运行网络。</translation>
  </message>
  <message>
   <source>The offline bundle does not include the cloth simulation filter (CSF) of Classify ground.</source>
   <translation>离线安装包不含地面分类的布料模拟滤波（CSF）。</translation>
  </message>
  <message>
   <source>The other parameters add to its settings, or replace them.</source>
   <translation>其他参数会补充或替换其设置。</translation>
  </message>
  <message>
   <source>The output contains only the points inside the extent.</source>
   <translation>输出仅包含范围内的点。</translation>
  </message>
  <message>
   <source>The output {path} exists, and is not a result of {input}. Pass --overwrite to replace it. To process several tiles, pass their directory as INPUT.</source>
   <translation>输出 {path} 已存在，且不是 {input} 的结果。如需替换，请加上 --overwrite。若要处理多个图幅，请将其文件夹作为 INPUT。</translation>
  </message>
  <message>
   <source>The output {path} exists, and is not marked as written by Semseg. Pass --overwrite to replace it.</source>
   <translation>输出 {path} 已存在，且未标记为由 Semseg 写入。如需替换，请加上 --overwrite。</translation>
  </message>
  <message>
   <source>The output {path} is a folder. Specify a file name.</source>
   <translation>输出 {path} 是文件夹。请指定文件。</translation>
  </message>
  <message>
   <source>The output {path} is also an input. Choose another name.</source>
   <translation>输出 {path} 同时也是输入。请另选名称。</translation>
  </message>
  <message>
   <source>The output {path} is read-only. Make it writable, or choose another name.</source>
   <translation>输出 {path} 为只读。请将其设为可写，或选择其他名称。</translation>
  </message>
  <message>
   <source>The plots need the package pyqtgraph, which Set up installs.</source>
   <translation>图表需要软件包 pyqtgraph，可通过“安装”获得。</translation>
  </message>
  <message>
   <source>The point cloud has no points to check, other than noise and withheld points.</source>
   <translation>除噪声和保留点外，点云没有可检查的点。</translation>
  </message>
  <message>
   <source>The point cloud has too few points for reliable ground classification: {count}, where the minimum is {minimum}.</source>
   <translation>点太少，无法可靠地进行地面分类：只有 {count} 个，至少需要 {minimum} 个。</translation>
  </message>
  <message>
   <source>The point cloud was replaced by one with other points, so its unsaved edits cannot be applied. Their journal is kept as {path}.</source>
   <translation>点云已被包含其他点的点云替换，无法应用未保存的编辑。其日志保留为 {path}。</translation>
  </message>
  <message>
   <source>The point clouds have changed since this run. Run Evaluate again.</source>
   <translation>点云在此次运行后已改变。请重新运行“评估”。</translation>
  </message>
  <message>
   <source>The point format changes from {old} to {new}, to hold every class and field.</source>
   <translation>点格式由 {old} 改为 {new}，以容纳所有类别和字段。</translation>
  </message>
  <message>
   <source>The polygons have no field '{field}'. Their fields: {fields}.</source>
   <translation>多边形没有字段“{field}”。现有字段：{fields}。</translation>
  </message>
  <message>
   <source>The prediction is in {first}, but the reference is in {second}. Reproject one of them.</source>
   <translation>预测结果采用 {first}，而参考采用 {second}。请对其中之一重投影。</translation>
  </message>
  <message>
   <source>The preview is magenta. Mark what it misses as examples, and its errors as counter-examples.</source>
   <translation>预览以洋红色显示。请将遗漏之处标记为样例，将误判之处标记为反例。</translation>
  </message>
  <message>
   <source>The preview's process has ended, perhaps for lack of memory. Add a mark to restart it.</source>
   <translation>预览进程已结束，可能是因为内存不足。添加一个标记即可重新启动。</translation>
  </message>
  <message>
   <source>The previous {path} had manual edits, which this run does not include. The edited cloud is kept as {archive}.</source>
   <translation>先前的 {path} 含有手动编辑，本次运行不包含这些编辑。已编辑的点云保留为 {archive}。</translation>
  </message>
  <message>
   <source>The published settings are larger, and need a GPU.</source>
   <translation>论文中的设置规模更大，需要 GPU。</translation>
  </message>
  <message>
   <source>The reference is unlabelled: all its matched points are in ignored classes ({ignored}).</source>
   <translation>参考点云未标注：其所有匹配点都属于被忽略的类别（{ignored}）。</translation>
  </message>
  <message>
   <source>The reference is unlabelled: none of its matched points has a class.</source>
   <translation>参考点云未标注：其匹配点都没有类别。</translation>
  </message>
  <message>
   <source>The same area, with correct classes.</source>
   <translation>同一地点，且类别正确。</translation>
  </message>
  <message>
   <source>The same seed gives the same scene.</source>
   <translation>相同的种子得到相同的场景。</translation>
  </message>
  <message>
   <source>The scene has hills, houses, a large flat roof, trees, cars, a power line, a river with a bridge, and noise, with returns, intensity and colour. It is much easier than a real survey, so do not judge accuracy by it.</source>
   <translation>场景包含山丘、房屋、大型平屋顶、树木、汽车、电力线、带桥的河流和噪声，并带有回波、强度和颜色。它比真实测区简单得多，请勿据此判断精度。</translation>
  </message>
  <message>
   <source>The scene needs {pulses:,.0f} pulses, and the maximum is {limit:,}. Reduce `size` or `density`.</source>
   <translation>该场景需要 {pulses:,.0f} 个脉冲，上限为 {limit:,}。请减小 `size` 或 `density`。</translation>
  </message>
  <message>
   <source>The self-test passed. Python: {version}. Device: {device}.</source>
   <translation>自检通过。Python：{version}。设备：{device}。</translation>
  </message>
  <message>
   <source>The settings of SMRF, CSF and PTD are in the advanced parameters.</source>
   <translation>SMRF、CSF 和 PTD 的设置位于高级参数中。</translation>
  </message>
  <message>
   <source>The tiles differ in their height unit. Export them one by one.</source>
   <translation>各图幅的高程单位不同。请逐个导出。</translation>
  </message>
  <message>
   <source>The tiles have different GPS time types or offsets. Write a VPC instead.</source>
   <translation>各分块的 GPS 时间类型或偏移不同。请改为写入 VPC。</translation>
  </message>
  <message>
   <source>The tiles' offsets differ, so coordinates are rounded to {step:g}.</source>
   <translation>各图幅的偏移量不同，因此坐标舍入到 {step:g}。</translation>
  </message>
  <message>
   <source>The unsaved edits of {count:,} points were recovered.</source>
   <translation>已恢复 {count:,} 个点的未保存编辑。</translation>
  </message>
  <message>
   <source>The vector layer has coordinates that are invalid in its CRS, {crs}.</source>
   <translation>矢量图层的部分坐标在其坐标参照系 {crs} 中无效。</translation>
  </message>
  <message>
   <source>The weights are interpolated with {fraction:.0%} of the base model.</source>
   <translation>权重已与基础模型按 {fraction:.0%} 的比例插值。</translation>
  </message>
  <message>
   <source>The wheel of uv is corrupt: {cause}.</source>
   <translation>uv 的 wheel 文件已损坏：{cause}。</translation>
  </message>
  <message>
   <source>There are no ground points (class 2), so misclassification and vertical accuracy are not fully checked. Run Classify ground first.</source>
   <translation>没有地面点（类别 2），因此未完整检查错误分类和高程精度。请先运行“地面分类”。</translation>
  </message>
  <message>
   <source>There are no points along the line.</source>
   <translation>沿线没有点云的点。</translation>
  </message>
  <message>
   <source>There is no Apple GPU that this torch can use.</source>
   <translation>没有此 torch 可用的 Apple GPU。</translation>
  </message>
  <message>
   <source>There is no Python at {path}. Correct or clear SEMSEG_PYTHON, or the setting of Semseg under Options, Processing, Providers.</source>
   <translation>{path} 处没有 Python。请更正或清除 SEMSEG_PYTHON，或“选项 &gt; 数据处理 &gt; 提供程序”中 Semseg 的设置。</translation>
  </message>
  <message>
   <source>There is no delivery preset '{name}'. Give a .json file, or one of: {names}.</source>
   <translation>没有名为“{name}”的交付预设。请给出 .json 文件，或以下之一：{names}。</translation>
  </message>
  <message>
   <source>There is no file {path}.</source>
   <translation>文件 {path} 不存在。</translation>
  </message>
  <message>
   <source>There is no offline bundle at {folder}.</source>
   <translation>{folder} 处没有离线安装包。</translation>
  </message>
  <message>
   <source>There is nothing to change. Set rules in `table`, or a different `target` scheme.</source>
   <translation>没有可更改的内容。请在 `table` 中设置规则，或选择不同的 `target` 体系。</translation>
  </message>
  <message>
   <source>These columns are empty or non-numeric, and are left out: {names}.</source>
   <translation>以下列为文本或为空，已略去：{names}。</translation>
  </message>
  <message>
   <source>Third model</source>
   <translation>第三个模型</translation>
  </message>
  <message>
   <source>This Python has no pip. Add the package python3-pip to your system, or install from an offline bundle.</source>
   <translation>此 Python 没有 pip。请在系统中添加 python3-pip 软件包，或从离线安装包安装。</translation>
  </message>
  <message>
   <source>This job needs colour, and {path} has none.</source>
   <translation>此任务需要颜色，而 {path} 没有。</translation>
  </message>
  <message>
   <source>This job needs intensity, and {path} has none.</source>
   <translation>此任务需要强度，而 {path} 没有。</translation>
  </message>
  <message>
   <source>This output must be a single .las or .laz file, got {name}.</source>
   <translation>此输出必须是单个 .las 或 .laz 文件，实际为 {name}。</translation>
  </message>
  <message>
   <source>To see errors on the map, run Evaluate.</source>
   <translation>要在地图上查看错误，请运行“评估”。</translation>
  </message>
  <message>
   <source>Tool</source>
   <translation>工具</translation>
  </message>
  <message>
   <source>Total error</source>
   <translation>总误差</translation>
  </message>
  <message>
   <source>Towers</source>
   <translation>杆塔</translation>
  </message>
  <message>
   <source>Train</source>
   <translation>训练</translation>
  </message>
  <message>
   <source>Train and evaluate</source>
   <translation>训练并评估</translation>
  </message>
  <message>
   <source>Train forest</source>
   <translation>训练随机森林</translation>
  </message>
  <message>
   <source>Train network</source>
   <translation>训练神经网络</translation>
  </message>
  <message>
   <source>Train or open a model to see its card.</source>
   <translation>训练或打开模型，以查看其模型卡。</translation>
  </message>
  <message>
   <source>Train or open a random forest to see its feature importances.</source>
   <translation>训练或打开随机森林，以查看其特征重要性。</translation>
  </message>
  <message>
   <source>Training</source>
   <translation>训练</translation>
  </message>
  <message>
   <source>Training a network, a GPU and architectures other than sparse-unet need torch, which is not installed. Run Set up to install it.</source>
   <translation>训练网络、使用 GPU 以及 sparse-unet 以外的架构都需要 torch，但它尚未安装。请运行安装以添加它。</translation>
  </message>
  <message>
   <source>Training data</source>
   <translation>训练数据</translation>
  </message>
  <message>
   <source>Training did not improve the validation score, so the base model's weights are kept.</source>
   <translation>训练未提高验证得分，因此保留基础模型的权重。</translation>
  </message>
  <message>
   <source>Training diverged. Lower the learning rate.</source>
   <translation>训练发散。请降低学习率。</translation>
  </message>
  <message>
   <source>Training every layer did not clearly improve the validation score, so only the last layer is changed.</source>
   <translation>训练所有层并未明显提高验证得分，因此仅修改最后一层。</translation>
  </message>
  <message>
   <source>Training loss</source>
   <translation>训练损失</translation>
  </message>
  <message>
   <source>Training needs at least two labelled classes, and the cloud is unlabelled or has one (its codes: {codes}; ignored: {ignored}).</source>
   <translation>训练至少需要两个已标注的类别，而点云未标注或只有一个类别（其代码：{codes}；已忽略：{ignored}）。</translation>
  </message>
  <message>
   <source>Training of {name}</source>
   <translation>{name} 的训练</translation>
  </message>
  <message>
   <source>Training ran out of memory on {device}. Close other programs, or choose another device or smaller settings. The next run with the same settings resumes after the last finished epoch.</source>
   <translation>训练在 {device} 上内存不足。请关闭其他程序，或选择其他设备或更小的设置。下次以相同设置运行时，将从最后完成的轮次之后继续。</translation>
  </message>
  <message>
   <source>Training report</source>
   <translation>训练报告</translation>
  </message>
  <message>
   <source>Training time in minutes</source>
   <translation>训练时间（分钟）</translation>
  </message>
  <message>
   <source>Training time per network in minutes</source>
   <translation>每个网络的训练时间（分钟）</translation>
  </message>
  <message>
   <source>Trains a deep neural network on labelled point clouds, from scratch or by fine-tuning.</source>
   <translation>在已标注点云上从零开始训练或微调深度神经网络。</translation>
  </message>
  <message>
   <source>Trains a random forest on labelled point clouds, and evaluates it on another.</source>
   <translation>在若干已标注点云上训练随机森林，并在另一个点云上评分。</translation>
  </message>
  <message>
   <source>Trains a random forest on labelled point clouds, in under a minute.</source>
   <translation>一分钟内在已标注点云上训练随机森林。</translation>
  </message>
  <message>
   <source>Trains three transformer networks, and classifies with their ensemble.</source>
   <translation>训练三个 Transformer 网络，并用其集成进行分类。</translation>
  </message>
  <message>
   <source>Transmission tower</source>
   <translation>输电塔</translation>
  </message>
  <message>
   <source>Trees</source>
   <translation>树木</translation>
  </message>
  <message>
   <source>Truck</source>
   <translation>卡车</translation>
  </message>
  <message>
   <source>True or False</source>
   <translation>True 或 False</translation>
  </message>
  <message>
   <source>Two outputs have the same path, {path}. Choose another name for one.</source>
   <translation>两个输出都名为 {path}。请为其中之一另选名称。</translation>
  </message>
  <message>
   <source>Type</source>
   <translation>类型</translation>
  </message>
  <message>
   <source>Type I error: ground classified as non-ground</source>
   <translation>I 类误差：地面被分为非地面</translation>
  </message>
  <message>
   <source>Type II error: non-ground classified as ground</source>
   <translation>II 类误差：非地面被分为地面</translation>
  </message>
  <message>
   <source>Unchanged</source>
   <translation>不变</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} noise points.</source>
   <translation>未改动：{count:,} 个噪声点。</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} points outside the polygons.</source>
   <translation>未改动：多边形之外的 {count:,} 个点。</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} points that are already in classes {codes}.</source>
   <translation>未改动：已属于类别 {codes} 的 {count:,} 个点。</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} points that were manually set to unclassified.</source>
   <translation>未更改：{count:,} 个手动设为未分类的点。</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} withheld points.</source>
   <translation>未改动：{count:,} 个保留（withheld）点。</translation>
  </message>
  <message>
   <source>Unclassified</source>
   <translation>未分类</translation>
  </message>
  <message>
   <source>Unclassified points, and classes that this tool assigns</source>
   <translation>未分类的点，以及此工具会赋予的类别</translation>
  </message>
  <message>
   <source>Undo</source>
   <translation>撤销</translation>
  </message>
  <message>
   <source>Unflagged noise</source>
   <translation>未标记的噪声</translation>
  </message>
  <message>
   <source>Unknown</source>
   <translation>未知</translation>
  </message>
  <message>
   <source>Unlabelled</source>
   <translation>未标注</translation>
  </message>
  <message>
   <source>Unmatched in the prediction</source>
   <translation>预测中未匹配</translation>
  </message>
  <message>
   <source>Unmatched in the reference</source>
   <translation>参考中未匹配</translation>
  </message>
  <message>
   <source>Unmatched points of the prediction</source>
   <translation>预测中未匹配的点数</translation>
  </message>
  <message>
   <source>Unmatched points of the reference</source>
   <translation>参考中未匹配的点数</translation>
  </message>
  <message>
   <source>Unmatched points: {predicted:,} in the prediction and {reference:,} in the reference.</source>
   <translation>未匹配的点：预测中 {predicted:,} 个，参考中 {reference:,} 个。</translation>
  </message>
  <message>
   <source>Updating {name} on the map</source>
   <translation>正在更新地图上的 {name}</translation>
  </message>
  <message>
   <source>Use colour</source>
   <translation>使用颜色</translation>
  </message>
  <message>
   <source>Use intensity</source>
   <translation>使用强度</translation>
  </message>
  <message>
   <source>Use it for a roof face, a yard or a deck, instead of digitizing its outline. It fits a plane to the seed points, rejects outliers, and grows the region over connected points. Other points are not changed.</source>
   <translation>用于屋面、院落或桥面，无需数字化其轮廓。它对种子点拟合平面，剔除离群点，并向相连的点进行区域生长。其余点保持不变。</translation>
  </message>
  <message>
   <source>Use it for point clouds that the other tools cannot open. The delimiter, decimal separator and header are detected automatically. Columns without a LAS field become extra attributes.</source>
   <translation>用于其他工具无法打开的点云。它会自动识别分隔符、小数点和表头。LAS 中没有对应字段的列会成为属性。</translation>
  </message>
  <message>
   <source>Use it for software and benchmarks that do not read LAZ. CSV and PLY contain coordinates, intensity, colour, returns and class; XYZ contains coordinates only. The extension .txt writes a Semantic3D pair of .txt and .labels files.</source>
   <translation>用于不读取 LAZ 的软件和基准测试。CSV 和 PLY 包含位置、强度、颜色、回波和类别；XYZ 仅含位置。以 .txt 结尾的名称会生成 Semantic3D 的 .txt 和 .labels 文件对。</translation>
  </message>
  <message>
   <source>Use it for the highest accuracy on labelled tiles. With few labels, fine-tune the bundled network. Cancel saves the best model so far, and a run with the same settings resumes the training.</source>
   <translation>当您有已标注的图幅并想要最准确的结果时使用。标注较少时，请微调内置网络。取消会保留目前最好的模型，使用相同设置再次运行即可继续。</translation>
  </message>
  <message>
   <source>Use it to apply the classes of a labelled tile or a few labelled polygons to other data. It trains a random forest on geometric features of each point's neighbourhood, and needs no GPU.</source>
   <translation>当您有已标注的图幅或少量标注多边形，并想在别处得到相同类别时使用。它根据每个点的邻域形状训练随机森林，无需 GPU。</translation>
  </message>
  <message>
   <source>Use it to convert point clouds from several producers to one class scheme before training, or to deliver in a client's scheme. Rules use the input's class codes, and override the conversion between schemes.</source>
   <translation>用于在训练前把不同生产单位的点云统一为一套代码，或按客户的代码交付。您的规则使用输入的代码，并优先于分类体系的对照表。</translation>
  </message>
  <message>
   <source>Use it to create training labels from digitized polygons or building footprints, or to correct a classification. For training, points outside the polygons get class 0, which training ignores. Where polygons overlap, the smaller one takes precedence.</source>
   <translation>用于根据少量手绘多边形或建筑物轮廓生成训练标注，或修正结果。用于训练时，多边形之外的点设为类别 0，训练会忽略它们。多边形重叠处以较小者为准。</translation>
  </message>
  <message>
   <source>Use it to measure how well a random forest generalises to an independent area. All points of the test point cloud are classified, and the result is compared with its labels.</source>
   <translation>用于了解您的类别在随机森林未见过的地点效果如何。测试点云会被重新分类，再与其自身的标注比较。</translation>
  </message>
  <message>
   <source>Use it to plot an elevation profile of a result and its reference. Lengths are in metres. The output has at most 200,000 points per point cloud. To view or correct a section on the screen, use Edit point cloud in the Semseg menu.</source>
   <translation>用于绘制结果及其参考数据的高程剖面。长度单位为米。每个点云最多输出 200,000 个点。要在屏幕上查看或修正剖面，请使用 Semseg 菜单中的“编辑点云”。</translation>
  </message>
  <message>
   <source>Use it to prioritise manual review. Classify with 'Add confidence' first. Then step through these areas on the Review tab of Edit point cloud, and correct them there.</source>
   <translation>用于确定人工检查的优先顺序。请先在分类时勾选“添加置信度”，然后在“编辑点云”的“审查”选项卡中逐个查看并修正这些区域。</translation>
  </message>
  <message>
   <source>Use it to style, filter or analyse a point cloud by planarity, verticality and other features. Train forest does not need it. Values are in metres, whatever the CRS units; noise points have no values.</source>
   <translation>用于按平面度、垂直度等对点云设置样式或过滤，或供您自己的分析使用。“训练随机森林”不需要它。无论点云单位为何，数值均以米计；噪声点没有数值。</translation>
  </message>
  <message>
   <source>Use it with a GPU, when accuracy matters more than time. One network uses the Dice loss, one adds a deeper head, and one adds cross-entropy. The ensemble then classifies the point cloud, with five views per network.</source>
   <translation>适合在有 GPU 且精度比时间更重要时使用。一个网络使用 Dice 损失学习，一个增加更深的分类头，一个增加交叉熵。随后它们各用五个视角共同对点云分类。</translation>
  </message>
  <message>
   <source>Use it with a model from Train forest, or with the bundled one for ground, vegetation and buildings in airborne data.</source>
   <translation>可与训练得到的模型配合使用，或使用内置模型对机载数据中的地面、植被和建筑物进行分类。</translation>
  </message>
  <message>
   <source>Use only existing ground points</source>
   <translation>仅使用现有地面点</translation>
  </message>
  <message>
   <source>Use only the existing ground points as the terrain. No ground point is added or reclassified.</source>
   <translation>仅使用现有地面点作为地形。不添加地面点，也不对其重新分类。</translation>
  </message>
  <message>
   <source>Using colour, as published. The model will need it in every cloud.</source>
   <translation>按论文使用颜色。模型将要求每个点云都有颜色。</translation>
  </message>
  <message>
   <source>Using intensity, as published. The model will need it in every cloud.</source>
   <translation>按论文使用强度。模型将要求每个点云都有强度。</translation>
  </message>
  <message>
   <source>Utilities</source>
   <translation>实用工具</translation>
  </message>
  <message>
   <source>VPC tile format</source>
   <translation>VPC 图幅的格式</translation>
  </message>
  <message>
   <source>Validation</source>
   <translation>验证</translation>
  </message>
  <message>
   <source>Validation mean IoU</source>
   <translation>验证集平均 IoU</translation>
  </message>
  <message>
   <source>Validation mean IoU (%)</source>
   <translation>验证集平均 IoU（%）</translation>
  </message>
  <message>
   <source>Validation mean IoU: {base:.1%} before training, {result:.1%} after.</source>
   <translation>验证平均 IoU：训练前 {base:.1%}，训练后 {result:.1%}。</translation>
  </message>
  <message>
   <source>Validation point cloud</source>
   <translation>验证点云</translation>
  </message>
  <message>
   <source>Variants</source>
   <translation>变体</translation>
  </message>
  <message>
   <source>Vegetated (VVA)</source>
   <translation>植被区（VVA）</translation>
  </message>
  <message>
   <source>Vegetation</source>
   <translation>植被</translation>
  </message>
  <message>
   <source>Vegetation classes</source>
   <translation>植被类别</translation>
  </message>
  <message>
   <source>Vegetation classes to classify by height</source>
   <translation>要按高度划分植被层的类别</translation>
  </message>
  <message>
   <source>Vegetation clearance</source>
   <translation>植被安全距离</translation>
  </message>
  <message>
   <source>Vegetation is not classified, so the canopy height model includes the unclassified points.</source>
   <translation>植被未分类，因此冠层高度模型包含未分类的点。</translation>
  </message>
  <message>
   <source>Vegetation nearer than this to a conductor is an encroachment.</source>
   <translation>与导线的距离小于此值的植被即为树障。</translation>
  </message>
  <message>
   <source>Vehicle</source>
   <translation>车辆</translation>
  </message>
  <message>
   <source>Vertical accuracy</source>
   <translation>高程精度</translation>
  </message>
  <message>
   <source>Verticality</source>
   <translation>垂直度</translation>
  </message>
  <message>
   <source>Virtual point</source>
   <translation>虚拟点</translation>
  </message>
  <message>
   <source>Voxel sizes in metres, such as 0 0.5 2. The scale 0 uses the points themselves.</source>
   <translation>体素大小（米），例如 0 0.5 2。尺度 0 使用点本身。</translation>
  </message>
  <message>
   <source>VoxelNet Lite</source>
   <translation>VoxelNet Lite</translation>
  </message>
  <message>
   <source>Waiting for the editor</source>
   <translation>正在等待编辑器</translation>
  </message>
  <message>
   <source>Water</source>
   <translation>水体</translation>
  </message>
  <message>
   <source>Water bodies</source>
   <translation>水体</translation>
  </message>
  <message>
   <source>Whole object</source>
   <translation>整个对象</translation>
  </message>
  <message>
   <source>Width</source>
   <translation>宽度</translation>
  </message>
  <message>
   <source>Windows</source>
   <translation>Windows</translation>
  </message>
  <message>
   <source>Windows does not allow the name {path}. Choose another name.</source>
   <translation>Windows 不允许使用名称 {path}。请选择其他名称。</translation>
  </message>
  <message>
   <source>Wire</source>
   <translation>电线</translation>
  </message>
  <message>
   <source>Wire classes</source>
   <translation>电线类别</translation>
  </message>
  <message>
   <source>Wire connector</source>
   <translation>电线连接件</translation>
  </message>
  <message>
   <source>Wire guard</source>
   <translation>避雷线</translation>
  </message>
  <message>
   <source>Without height above ground and returns as inputs</source>
   <translation>不以离地高度和回波作为输入</translation>
  </message>
  <message>
   <source>Writes Cloud Optimized GeoTIFFs on one grid, with no data outside the survey. The terrain model follows the ground points and leaves out bridges. In it, lakes are level and rivers fall downstream. The terrain and canopy height models need ground points, which Classify ground assigns.</source>
   <translation>在同一格网上写出云优化 GeoTIFF，测区之外为无数据。地形模型依据地面点生成并去除桥梁，其中湖泊水平，河流向下游降低。地形模型和冠层高度模型需要地面点，可由“地面分类”赋予。</translation>
  </message>
  <message>
   <source>Writing</source>
   <translation>正在写入</translation>
  </message>
  <message>
   <source>Writing edits of {name}</source>
   <translation>正在写入 {name} 的编辑</translation>
  </message>
  <message>
   <source>Yes</source>
   <translation>是</translation>
  </message>
  <message>
   <source>`change` is 'listed', but `classes` is empty.</source>
   <translation>`change` 为 'listed'，但 `classes` 为空。</translation>
  </message>
  <message>
   <source>`classes` is set, but `change` is '{change}'. Set only one of them.</source>
   <translation>已设置 `classes`，但 `change` 为 '{change}'。请只设置其中一个。</translation>
  </message>
  <message>
   <source>`code` {code} means {name}. Choose another code, such as 64.</source>
   <translation>`code` {code} 表示 {name}。请选择其他代码，例如 64。</translation>
  </message>
  <message>
   <source>`columns` names the column '{name}' twice.</source>
   <translation>`columns` 中的列“{name}”出现了两次。</translation>
  </message>
  <message>
   <source>`medium` must be less than `high`, got {medium:g} m and {high:g} m.</source>
   <translation>`medium` 必须小于 `high`，实际为 {medium:g} 米和 {high:g} 米。</translation>
  </message>
  <message>
   <source>`name` must contain a letter or a digit, got '{name}'.</source>
   <translation>`name` 必须包含字母或数字，实际为“{name}”。</translation>
  </message>
  <message>
   <source>`only_added` is set, but the model has no added class. Select a model from Add class.</source>
   <translation>已设置 `only_added`，但模型没有添加的类别。请选择由“添加类别”生成的模型。</translation>
  </message>
  <message>
   <source>a file name that ends in .{endings}</source>
   <translation>以 .{endings} 结尾的文件名</translation>
  </message>
  <message>
   <source>a list with one name per class code</source>
   <translation>每个类别代码只有一个名称的列表</translation>
  </message>
  <message>
   <source>a point cloud</source>
   <translation>点云</translation>
  </message>
  <message>
   <source>a single file</source>
   <translation>单个文件</translation>
  </message>
  <message>
   <source>a vector layer</source>
   <translation>矢量图层</translation>
  </message>
  <message>
   <source>an integer between {minimum} and {maximum}</source>
   <translation>介于 {minimum} 和 {maximum} 之间的整数</translation>
  </message>
  <message>
   <source>between {minimum} and {maximum}</source>
   <translation>介于 {minimum} 和 {maximum} 之间的数</translation>
  </message>
  <message>
   <source>four numbers: west, south, east, north; or xmin,xmax,ymin,ymax [CRS]</source>
   <translation>四个数：西、南、东、北；或 xmin,xmax,ymin,ymax [CRS]</translation>
  </message>
  <message>
   <source>ground-aware: ground from its own ground-fcn</source>
   <translation>ground-aware：地面来自其自带的 ground-fcn</translation>
  </message>
  <message>
   <source>ground-aware: ground from the ground filter</source>
   <translation>ground-aware：地面来自地面滤波</translation>
  </message>
  <message>
   <source>ground-aware: without ground-aware attention</source>
   <translation>ground-aware：不使用地面感知注意力</translation>
  </message>
  <message>
   <source>image-baseline: cube map, for terrestrial scans</source>
   <translation>image-baseline：立方体贴图，用于地面扫描</translation>
  </message>
  <message>
   <source>image-baseline: from above, for airborne data</source>
   <translation>image-baseline：俯视，用于机载数据</translation>
  </message>
  <message>
   <source>in held-out squares of {size:g} m of the training point clouds</source>
   <translation>训练点云中留出的 {size:g} 米方格内</translation>
  </message>
  <message>
   <source>m</source>
   <translation>米</translation>
  </message>
  <message>
   <source>macOS</source>
   <translation>macOS</translation>
  </message>
  <message>
   <source>msg-transformer: concatenation instead of the transformer</source>
   <translation>msg-transformer：用拼接代替 Transformer</translation>
  </message>
  <message>
   <source>msg-transformer: deeper head</source>
   <translation>msg-transformer：更深的输出头</translation>
  </message>
  <message>
   <source>of the validation point cloud</source>
   <translation>验证点云中</translation>
  </message>
  <message>
   <source>one of {options}</source>
   <translation>{options} 之一</translation>
  </message>
  <message>
   <source>rules such as 64=Solar panel; 65=Fence</source>
   <translation>形如 64=太阳能板; 65=围栏 的规则</translation>
  </message>
  <message>
   <source>this torch was built without CUDA. Run Set up to install one with it.</source>
   <translation>此 torch 构建时未包含 CUDA。请运行“安装”以获得包含 CUDA 的版本。</translation>
  </message>
  <message>
   <source>up to 12 space-separated numbers, such as 0.5 2</source>
   <translation>最多 12 个以空格分隔的数，例如 0.5 2</translation>
  </message>
  <message>
   <source>{card} has compute capability {capability}, and PyTorch needs {minimum} or later.</source>
   <translation>{card} 的计算能力为 {capability}，而 PyTorch 需要 {minimum} 或更高。</translation>
  </message>
  <message>
   <source>{code} User-defined class</source>
   <translation>{code} 自定义类别</translation>
  </message>
  <message>
   <source>{count:,} edited points of {view} match no point of its source files. No file was changed, and the edits remain in that copy.</source>
   <translation>{view} 中有 {count:,} 个已编辑的点与源文件中的任何点都不匹配。未更改任何文件，编辑仍保留在该副本中。</translation>
  </message>
  <message>
   <source>{count:,} of {total:,} done</source>
   <translation>已完成 {count:,} / {total:,}</translation>
  </message>
  <message>
   <source>{count:,} output tiles are missing or were modified during the run, such as {path}. The VPC is not written. Run the job again.</source>
   <translation>有 {count:,} 个输出图幅缺失或在运行期间被修改，例如 {path}。未写入 VPC。请重新运行。</translation>
  </message>
  <message>
   <source>{count:,} points</source>
   <translation>{count:,} 个点</translation>
  </message>
  <message>
   <source>{count:,} points are not scored: their classes ({codes}) were carried through, not predicted.</source>
   <translation>{count:,} 个点未参与评分：其类别（{codes}）是沿用的，并非预测的。</translation>
  </message>
  <message>
   <source>{count:,} points are too many for one LAS file. Write a VPC.</source>
   <translation>{count:,} 个点超出单个 LAS 文件的容量。请输出 VPC。</translation>
  </message>
  <message>
   <source>{count:,} points have partial labels.</source>
   <translation>{count:,} 个点带有部分标注。</translation>
  </message>
  <message>
   <source>{count:,} tiles are finished already, and are skipped.</source>
   <translation>{count:,} 个图幅已完成，将跳过。</translation>
  </message>
  <message>
   <source>{count:,} tiles failed. The others are in {directory}, and a new run skips them. {cause}</source>
   <translation>{count:,} 个图幅处理失败。其余图幅位于 {directory}，再次运行时会跳过它们。{cause}</translation>
  </message>
  <message>
   <source>{count:,} tiles failed. With these settings, a new run processes every tile again. {cause}</source>
   <translation>{count:,} 个图幅处理失败。使用这些设置再次运行时，将重新处理所有图幅。{cause}</translation>
  </message>
  <message>
   <source>{count} of {total} marks select no point, and are ignored.</source>
   <translation>{total} 个标记中有 {count} 个未选中任何点，已忽略。</translation>
  </message>
  <message>
   <source>{crs} is geocentric, so Z is not an elevation. Reproject the point cloud first.</source>
   <translation>{crs} 是地心坐标系，其 Z 不指向上方。请先对点云重投影。</translation>
  </message>
  <message>
   <source>{edited} has manual edits, and {other} has some of the same points. Move one out of the directory.</source>
   <translation>{edited} 包含手动编辑，而 {other} 包含部分相同的点。请将其中一个移出该目录。</translation>
  </message>
  <message>
   <source>{first} and {second} differ in their attributes or height unit. Write a VPC instead.</source>
   <translation>{first} 与 {second} 的属性或高程单位不同。请改为输出 VPC。</translation>
  </message>
  <message>
   <source>{first} is in {first_crs}, but {second} is in {second_crs}. Process each CRS separately.</source>
   <translation>{first} 采用 {first_crs}，而 {second} 采用 {second_crs}。请按坐标系分别运行。</translation>
  </message>
  <message>
   <source>{folder} has no wheel of uv {version} for this computer. Build the offline bundle for this platform, with this version of Semseg.</source>
   <translation>{folder} 中没有适用于此计算机的 uv {version} wheel。请使用此版本的 Semseg 为此平台创建离线安装包。</translation>
  </message>
  <message>
   <source>{folder} has wheels of another bundle, such as {name}. Choose an empty folder.</source>
   <translation>{folder} 中有其他安装包的 wheel，例如 {name}。请选择一个空文件夹。</translation>
  </message>
  <message>
   <source>{format} files ({patterns})</source>
   <translation>{format} 文件 ({patterns})</translation>
  </message>
  <message>
   <source>{hours:,.1f} h</source>
   <translation>{hours:,.1f} 小时</translation>
  </message>
  <message>
   <source>{label}: `{name}` is missing.</source>
   <translation>{label}：缺少 `{name}`。</translation>
  </message>
  <message>
   <source>{label}: `{name}` must be {expected}, got {value}.</source>
   <translation>{label}：`{name}` 必须是{expected}，实际为 {value}。</translation>
  </message>
  <message>
   <source>{label}: the order of the numbers in '{value}' is ambiguous. Give west, south, east, north; or xmin,xmax,ymin,ymax [CRS], with [] for the point cloud's CRS.</source>
   <translation>{label}：“{value}”中数字的顺序不明确。请按西、南、东、北给出；或使用 xmin,xmax,ymin,ymax [CRS]，[] 表示点云自身的坐标参照系。</translation>
  </message>
  <message>
   <source>{label}: there is no file {path}.</source>
   <translation>{label}：文件 {path} 不存在。</translation>
  </message>
  <message>
   <source>{minutes:.0f} min</source>
   <translation>{minutes:.0f} 分钟</translation>
  </message>
  <message>
   <source>{name} has unsaved edits from an earlier session.</source>
   <translation>{name} 有来自先前会话的未保存编辑。</translation>
  </message>
  <message>
   <source>{name} has unsaved edits of {count:,} points.</source>
   <translation>{name} 有 {count:,} 个点的编辑尚未保存。</translation>
  </message>
  <message>
   <source>{name} leaves out isolated points that lie far from the survey.</source>
   <translation>{name} 不包含远离测区的孤立点。</translation>
  </message>
  <message>
   <source>{option} ({download} GB to download, {disk} GB on disk)</source>
   <translation>{option}（下载 {download} GB，占用磁盘 {disk} GB）</translation>
  </message>
  <message>
   <source>{pair}: {count:,} points, {share:.1%} of the class</source>
   <translation>{pair}：{count:,} 个点，占该类别的 {share:.1%}</translation>
  </message>
  <message>
   <source>{path} already has the class codes of the preset {name}. Use its source point cloud.</source>
   <translation>{path} 已使用预设 {name} 的类别代码。请使用其源点云。</translation>
  </message>
  <message>
   <source>{path} cannot be checked for other layers: {cause}. Close it, or choose another name.</source>
   <translation>无法检查 {path} 是否包含其他图层：{cause}。请关闭该文件，或选择其他名称。</translation>
  </message>
  <message>
   <source>{path} contains no feature of the type {kind}.</source>
   <translation>{path} 中没有 {kind} 类型的要素。</translation>
  </message>
  <message>
   <source>{path} contains no points.</source>
   <translation>{path} 中没有点。</translation>
  </message>
  <message>
   <source>{path} does not have one label for each point.</source>
   <translation>{path} 的标签与点并非一一对应。</translation>
  </message>
  <message>
   <source>{path} exceeds the limit of 1 GB for a model file.</source>
   <translation>{path} 超过了模型文件 1 GB 的上限。</translation>
  </message>
  <message>
   <source>{path} has a coordinate that is not a finite number.</source>
   <translation>{path} 含有不是有限数的坐标。</translation>
  </message>
  <message>
   <source>{path} has a row with more than {count} values.</source>
   <translation>{path} 中有一行的值超过 {count} 个。</translation>
  </message>
  <message>
   <source>{path} has a vertex without a Z coordinate.</source>
   <translation>{path} 含有缺少 Z 坐标的顶点。</translation>
  </message>
  <message>
   <source>{path} has coordinates that are impossible in its coordinate system.</source>
   <translation>{path} 含有在其坐标系中不可能的坐标。</translation>
  </message>
  <message>
   <source>{path} has model format {version}, from a newer Semseg. Update the plugin.</source>
   <translation>{path} 的模型格式为 {version}，来自更新的 Semseg。请更新插件。</translation>
  </message>
  <message>
   <source>{path} has more than {count:,} rows.</source>
   <translation>{path} 超过 {count:,} 行。</translation>
  </message>
  <message>
   <source>{path} has no confidence. Classify it with 'Add confidence' ticked.</source>
   <translation>{path} 没有置信度。请勾选“添加置信度”后重新分类。</translation>
  </message>
  <message>
   <source>{path} has no coordinate system, and its coordinates are implausible as metres. Set the layer's CRS, or give it with --crs. For local millimetres, that is {example}</source>
   <translation>{path} 没有坐标系，且其坐标不像是以米为单位。请设置图层的坐标参照系，或用 --crs 指定。对于局部毫米坐标，应为 {example}</translation>
  </message>
  <message>
   <source>{path} has no coordinate system, and its coordinates look like degrees. Set the layer's CRS, or give it with --crs, such as EPSG:4326.</source>
   <translation>{path} 没有坐标系，且其坐标看起来是度。请设置图层的坐标参照系，或用 --crs 指定，例如 EPSG:4326。</translation>
  </message>
  <message>
   <source>{path} has no layer '{name}'. Its layers: {names}.</source>
   <translation>{path} 中没有图层“{name}”。其图层有：{names}。</translation>
  </message>
  <message>
   <source>{path} has no point in the classes to learn.</source>
   <translation>{path} 中没有属于待学习类别的点。</translation>
  </message>
  <message>
   <source>{path} has no points.</source>
   <translation>{path} 不包含任何点。</translation>
  </message>
  <message>
   <source>{path} has no rows of three or more numbers.</source>
   <translation>{path} 中没有包含三个及以上数字的行。</translation>
  </message>
  <message>
   <source>{path} has other layers, which would be lost: {names}. Choose another name.</source>
   <translation>{path} 含有其他图层，它们将会丢失：{names}。请选择其他名称。</translation>
  </message>
  <message>
   <source>{path} has several layers of the type {kind}: {names}. Name one, as in "{path}|layername={name}".</source>
   <translation>{path} 含有多个 {kind} 类型的图层：{names}。请指定一个，例如 "{path}|layername={name}"。</translation>
  </message>
  <message>
   <source>{path} has waveforms, which cannot be merged. Write a VPC instead.</source>
   <translation>{path} 含有波形，无法合并。请改为输出 VPC。</translation>
  </message>
  <message>
   <source>{path} has {count} columns whose roles are unknown. Name them all with `columns`, such as: --columns "x y z class".</source>
   <translation>{path} 有 {count} 列，其含义未知。请用 `columns` 指定所有列，例如：--columns "x y z class"。</translation>
  </message>
  <message>
   <source>{path} is a forest, but this tool requires a network.</source>
   <translation>{path} 是随机森林，而此工具需要神经网络。</translation>
  </message>
  <message>
   <source>{path} is a network, but this tool requires a forest.</source>
   <translation>{path} 是神经网络，而此工具需要随机森林。</translation>
  </message>
  <message>
   <source>{path} is being edited. Close it, or choose another name.</source>
   <translation>{path} 正在被编辑。请将其关闭或选择其他名称。</translation>
  </message>
  <message>
   <source>{path} is corrupt or incomplete: {cause}. Copy the offline bundle again.</source>
   <translation>{path} 已损坏或不完整：{cause}。请重新复制离线安装包。</translation>
  </message>
  <message>
   <source>{path} is damaged: LAZ chunk {number} of {count} is corrupt.</source>
   <translation>{path} 已损坏：第 {number} 个 LAZ 数据块（共 {count} 个）有误。</translation>
  </message>
  <message>
   <source>{path} is damaged: its checksum does not match. Copy it again from its source.</source>
   <translation>{path} 已损坏：校验和不匹配。请从来源重新复制。</translation>
  </message>
  <message>
   <source>{path} is not UTF-8 text or PLY. Save it as UTF-8.</source>
   <translation>{path} 不是 UTF-8 文本或 PLY。请将其另存为 UTF-8。</translation>
  </message>
  <message>
   <source>{path} is not a LAS or LAZ file. Import point cloud converts text and PLY.</source>
   <translation>{path} 不是 LAS 或 LAZ 文件。“导入点云”可转换文本和 PLY。</translation>
  </message>
  <message>
   <source>{path} is not a Semseg model, or is damaged ({cause}).</source>
   <translation>{path} 不是 Semseg 模型，或已损坏（{cause}）。</translation>
  </message>
  <message>
   <source>{path} is not a ground-fcn. Use it in Classify with network.</source>
   <translation>{path} 不是 ground-fcn。请在“用神经网络分类”中使用它。</translation>
  </message>
  <message>
   <source>{path} is not a valid model or JSON file of Evaluate.</source>
   <translation>{path} 既不是完好的模型，也不是“评估”的 JSON 文件。</translation>
  </message>
  <message>
   <source>{path} is open in another program, so it cannot be replaced. Remove its layer from QGIS, close the file elsewhere, or choose another name.</source>
   <translation>{path}已在其他程序中打开，无法替换。请从 QGIS 中移除其图层、在其他程序中关闭该文件，或选择其他名称。</translation>
  </message>
  <message>
   <source>{path} is open in the editor of another QGIS window.</source>
   <translation>{path} 已在另一个 QGIS 窗口的编辑器中打开。</translation>
  </message>
  <message>
   <source>{path} is read without its unsaved edits. Open it in the editor to save or discard them.</source>
   <translation>读取 {path} 时未包含其未保存的编辑。请在编辑器中打开它，以保存或放弃这些编辑。</translation>
  </message>
  <message>
   <source>{path} is truncated or damaged: its header declares {count:,} points, but it contains {actual:,}.</source>
   <translation>{path} 被截断或已损坏：文件头声明有 {count:,} 个点，实际只有 {actual:,} 个。</translation>
  </message>
  <message>
   <source>{path} is truncated or damaged: its header does not match its contents.</source>
   <translation>{path} 被截断或已损坏：文件头与内容不符。</translation>
  </message>
  <message>
   <source>{path} is truncated or damaged: {cause}.</source>
   <translation>{path} 被截断或已损坏：{cause}。</translation>
  </message>
  <message>
   <source>{path} must list at least one tile, and no other virtual point cloud.</source>
   <translation>{path} 必须至少列出一个图幅，且不能包含其他虚拟点云。</translation>
  </message>
  <message>
   <source>{path} was compressed by LASzip 1, which is not supported. Rewrite it with PDAL.</source>
   <translation>{path} 由不受支持的 LASzip 1 压缩。请用 PDAL 重写。</translation>
  </message>
  <message>
   <source>{path} was replaced by a different point cloud.</source>
   <translation>{path} 已被另一个点云替换。</translation>
  </message>
  <message>
   <source>{path} was replaced or deleted after the layer's copy was made, so the edits were not written to it. They remain in {view}, which tools now read for this layer.</source>
   <translation>{path} 在图层副本生成后被替换或删除，因此编辑未写入其中。编辑保留在 {view} 中，工具现在会为此图层读取该文件。</translation>
  </message>
  <message>
   <source>{path} was written, but QGIS may not display it correctly: {cause}</source>
   <translation>{path} 已写入，但 QGIS 可能无法正确显示：{cause}</translation>
  </message>
  <message>
   <source>{program} could not be started: {cause}</source>
   <translation>无法启动 {program}：{cause}</translation>
  </message>
  <message>
   <source>{reference} classified as {predicted}</source>
   <translation>{reference}被分为{predicted}</translation>
  </message>
  <message>
   <source>{seconds:.0f} s</source>
   <translation>{seconds:.0f} 秒</translation>
  </message>
  <message>
   <source>{task} failed: {cause}</source>
   <translation>任务“{task}”失败：{cause}</translation>
  </message>
  <message>
   <source>{tool} has no parameter '{name}'.</source>
   <translation>{tool} 没有参数“{name}”。</translation>
  </message>
 </context>
</TS>
